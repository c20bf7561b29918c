package dev.tokenband.internal.frontend.cli;

import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.frontend.builder.Placeholders;
import dev.tokenband.internal.host.container.ContainerArgs;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.Words;
import java.io.File;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.io.FilenameUtils;

/**
 * A server's command as a user runs it, taken apart into the attributes of its annotation.
 *
 * @param secrets the values that were replaced by placeholders, by their keys
 */
record PastedCommand(PastedServer server, Map<String, String> secrets) {
  private static final Set<String> WRAPPERS =
      Set.of(
          "taskset", "numactl", "env", "nice", "ionice", "chrt", "stdbuf", "nohup", "setsid",
          "time");
  private static final List<String> MODEL_FLAGS = List.of("-m", "--model");

  /** The gate's server must be able to start beside the one that the command usually starts. */
  private static final List<String> ADDRESS_FLAGS = List.of("--host", "--port");

  /** {@code model} is the one to ask for, or empty. */
  static PastedCommand of(List<String> typed, String model) {
    List<String> pasted =
        typed.size() == 1 && !new File(typed.get(0)).exists() ? Words.split(typed.get(0)) : typed;
    Map<String, String> secrets = new LinkedHashMap<>();
    List<String> words = withPlaceholders(pasted, secrets);
    List<String> env = new ArrayList<>();
    int at = 0;
    for (; at < words.size() && (isAssignment(words.get(at)) || isPlainEnv(words, at)); at++) {
      if (isAssignment(words.get(at))) {
        env.add(words.get(at));
      }
    }
    Require.that(
        at < words.size() && !words.get(at).startsWith("-"),
        "The command names no program. Paste it whole, as in: init -- llama-server -m model.gguf -ngl 99");
    PastedServer server = server(words.subList(at, words.size()), env, model);
    secrets.keySet().removeIf(key -> !server.toString().contains("${" + key + "}"));
    return new PastedCommand(server, secrets);
  }

  private static boolean isAssignment(String word) {
    return word.matches("(?s)\\w+=.*");
  }

  private static boolean isPlainEnv(List<String> words, int at) {
    return name(words.get(at)).equals("env")
        && at + 1 < words.size()
        && !words.get(at + 1).startsWith("-");
  }

  private static String name(String program) {
    return FilenameUtils.getName(program).replaceFirst("\\.exe$", "");
  }

  private static PastedServer server(List<String> words, List<String> env, String model) {
    for (int i = 1; i < words.size(); i++) {
      String pair = name(words.get(i - 1)) + " " + words.get(i);
      List<String> rest = words.subList(i + 1, words.size());
      if (pair.matches("(docker|podman) run")) {
        return container(words.get(i - 1), PastedRun.of(rest), model);
      }
      if (pair.matches("(vllm|sglang|ollama) serve|-m (vllm|sglang)\\.[\\w.]+")) {
        PastedServer api =
            new PastedServer(false, words.subList(0, i + 1), "", "", List.of(), model, rest, env);
        return onAFreePort(api, pair, "127.0.0.1");
      }
    }
    int program = programIn(words);
    List<String> flags = words.subList(program + 1, words.size());
    return new PastedServer(
        true,
        words.subList(0, program + 1),
        "",
        "",
        List.of(),
        modelIn(flags).orElse(model),
        without(without(flags, MODEL_FLAGS), ADDRESS_FLAGS),
        env);
  }

  /** A wrapper's own arguments are numbers and flags, so the first other program is the server. */
  private static int programIn(List<String> words) {
    if (!WRAPPERS.contains(name(words.get(0)))) {
      return 0;
    }
    return IntStream.range(1, words.size())
        .filter(i -> !WRAPPERS.contains(name(words.get(i))) && isProgram(words.get(i)))
        .findFirst()
        .orElseThrow(
            () ->
                new TokenbandException(
                    "No program follows "
                        + words.get(0)
                        + " in the command. Give the server's path, or put it on the PATH."));
  }

  private static boolean isProgram(String word) {
    return (new File(word).isFile() && new File(word).canExecute())
        || Programs.find(word).isPresent();
  }

  private static PastedServer container(String engine, PastedRun run, String model) {
    // llama.cpp's full image takes the name of a tool first, so no flag of ours may precede it.
    Optional<String> gguf =
        modelIn(run.args())
            .filter(
                path ->
                    path.endsWith(".gguf")
                        && !List.of("--server", "-s").contains(run.args().get(0))
                        && !run.image().matches(".*(vllm|sglang).*"))
            .flatMap(run::outside);
    if (gguf.isPresent()) {
      List<String> flags =
          without(without(run.args(), MODEL_FLAGS), List.of("--host", "--port", "--api-key"));
      List<String> env =
          run.env().stream()
              .filter(variable -> !variable.matches("LLAMA_ARG_(HOST|PORT)=.*"))
              .toList();
      return new PastedServer(
          true, List.of(), engine, run.image(), run.containerArgs(), gguf.get(), flags, env);
    }
    PastedServer api =
        new PastedServer(
            false,
            List.of(),
            engine,
            run.image(),
            run.containerArgs(),
            model,
            run.args(),
            run.env());
    return onAFreePort(
        api,
        run.image(),
        ContainerArgs.usesHostNetwork(run.containerArgs()) ? "127.0.0.1" : "0.0.0.0");
  }

  /** Only this machine can reach it there, so it needs no key either. */
  private static PastedServer onAFreePort(PastedServer api, String product, String host) {
    List<String> args = without(api.args(), List.of("--host", "--port", "--api-key"));
    List<String> env = new ArrayList<>(api.env());
    env.removeIf(variable -> variable.matches("(?s)(OLLAMA_HOST|VLLM_API_KEY|LLAMA_API_KEY)=.*"));
    if (product.contains("ollama")) {
      env.add("OLLAMA_HOST=" + host + ":{port}");
    } else {
      args.addAll(List.of("--host", host, "--port", "{port}"));
    }
    return new PastedServer(
        false,
        api.program(),
        api.engine(),
        api.image(),
        api.containerArgs(),
        api.model(),
        args,
        env);
  }

  private static Optional<String> modelIn(List<String> flags) {
    return IntStream.range(1, flags.size())
        .filter(i -> MODEL_FLAGS.contains(flags.get(i - 1)))
        .mapToObj(flags::get)
        .reduce((earlier, last) -> last);
  }

  /** Without those flags and their values. */
  private static List<String> without(List<String> words, List<String> flags) {
    List<String> kept = new ArrayList<>();
    for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
      String word = rest.next();
      if (flags.contains(word) && rest.hasNext()) {
        rest.next();
      } else if (!word.contains("=") || !flags.contains(word.substring(0, word.indexOf('=')))) {
        kept.add(word);
      }
    }
    return kept;
  }

  private static List<String> withPlaceholders(List<String> words, Map<String, String> secrets) {
    List<String> masked = Secrets.in(words, Map.of()).mask(words);
    List<String> safe = new ArrayList<>();
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      if (masked.get(i).equals(word)) {
        safe.add(Placeholders.literal(word));
      } else {
        String name =
            word.matches("(?s)[\\w-]+=.+") && masked.get(i).contains("=")
                ? word.substring(0, word.indexOf('=') + 1)
                : "";
        String key =
            (name.isEmpty() ? words.get(Math.max(0, i - 1)) : name)
                .replaceAll("^\\W+|\\W+$", "")
                .replaceAll("\\W", "_")
                .toUpperCase(Locale.ROOT);
        secrets.put(key, word.substring(name.length()));
        safe.add(name + "${" + key + "}");
      }
    }
    return safe;
  }
}
