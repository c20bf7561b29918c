package dev.tokenband.internal.frontend.cli;

import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.Words;
import java.io.File;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * A llama-server command as a user runs it, taken apart into a server's attributes.
 *
 * @param binary empty for a bare llama-server, which is found on PATH or installed
 * @param secrets the values that were replaced by placeholders, by their keys
 */
record PastedCommand(
    String binary, String model, List<String> args, List<String> env, Map<String, String> secrets) {
  private static final Set<String> MODEL_FLAGS = Set.of("-m", "--model");

  /** The gate's server must be able to start beside the one that the command usually starts. */
  private static final Set<String> ADDRESS_FLAGS = Set.of("--host", "--port");

  static PastedCommand of(List<String> typed) {
    List<String> pasted =
        typed.size() == 1 && !new File(typed.get(0)).exists() ? Words.split(typed.get(0)) : typed;
    Map<String, String> secrets = new LinkedHashMap<>();
    List<String> words = withPlaceholders(pasted, secrets);
    List<String> env = words.stream().takeWhile(word -> word.matches("(?s)\\w+=.*")).toList();
    Require.that(
        env.size() < words.size() && !words.get(env.size()).startsWith("-"),
        "The command names no program. Paste it whole, as in: init -- llama-server -m model.gguf -ngl 99");
    String program = words.get(env.size());
    String model = "";
    List<String> args = new ArrayList<>();
    for (Iterator<String> rest = words.listIterator(env.size() + 1); rest.hasNext(); ) {
      String word = rest.next();
      if (MODEL_FLAGS.contains(word) && rest.hasNext()) {
        model = rest.next();
      } else if (ADDRESS_FLAGS.contains(word) && rest.hasNext()) {
        rest.next();
      } else {
        args.add(word);
      }
    }
    return new PastedCommand(
        program.equals("llama-server") ? "" : program, model, args, env, secrets);
  }

  private static List<String> withPlaceholders(List<String> words, Map<String, String> secrets) {
    List<String> masked = Secrets.in(words, Map.of()).mask(words);
    List<String> safe = new ArrayList<>();
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      if (masked.get(i).equals(word)) {
        safe.add(word);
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
