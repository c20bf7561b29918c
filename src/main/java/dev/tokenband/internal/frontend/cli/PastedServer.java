package dev.tokenband.internal.frontend.cli;

import dev.tokenband.Tokenband;
import dev.tokenband.internal.frontend.builder.Placeholders;
import dev.tokenband.internal.support.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The attributes of a server's annotation, as templates.
 *
 * @param llama whether that is {@code @LlamaServer}, and not {@code @OpenAiServer}
 * @param program a llama-server's binary, with any wrappers before it; or another server's command
 * @param engine the program that was to run the image
 */
record PastedServer(
    boolean llama,
    List<String> program,
    String engine,
    String image,
    List<String> containerArgs,
    String model,
    List<String> args,
    List<String> env) {

  /** A binary is one program, so wrappers such as taskset go into a script beside the gate. */
  static final String SCRIPT = "llama-server.sh";

  boolean needsScript() {
    return llama && program.size() > 1;
  }

  String script() {
    return "#!/bin/sh\nexec "
        + Words.join(program.stream().map(new Placeholders(key -> Optional.empty())::text).toList())
        + " \"$@\"\n";
  }

  PastedServer withArgs(List<String> more) {
    return new PastedServer(
        llama,
        program,
        engine,
        image,
        containerArgs,
        model,
        Stream.concat(args.stream(), more.stream()).toList(),
        env);
  }

  /**
   * Those that are text, by name and in the order in which a gate shows them. Only args may be
   * empty.
   */
  Map<String, String> attributes() {
    Map<String, String> values = new LinkedHashMap<>();
    values.put(llama ? "binary" : "command", llama ? binary() : Words.join(program));
    values.put("image", image);
    values.put("containerArgs", Words.join(containerArgs));
    values.put("model", model);
    values.values().removeIf(String::isEmpty);
    values.put("args", Words.join(args));
    return values;
  }

  /** Empty for a bare llama-server, which is found on PATH or installed. */
  private String binary() {
    if (needsScript()) {
      return "./" + SCRIPT;
    }
    return program.isEmpty() || program.get(0).equals("llama-server") ? "" : program.get(0);
  }

  Tokenband declare(Tokenband test) {
    String[] variables = env.toArray(String[]::new);
    String engineFlags = Words.join(containerArgs);
    return llama
        ? test.llamaServer(
            server ->
                server
                    .binary(binary())
                    .image(image)
                    .containerArgs(engineFlags)
                    .model(model)
                    .args(Words.join(args))
                    .env(variables))
        : test.openAiServer(
            server ->
                server
                    .command(Words.join(program))
                    .image(image)
                    .containerArgs(engineFlags)
                    .model(model)
                    .args(Words.join(args))
                    .env(variables));
  }
}
