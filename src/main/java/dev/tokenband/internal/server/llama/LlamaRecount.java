package dev.tokenband.internal.server.llama;

import dev.tokenband.internal.server.client.Recount;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Programs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringTokenizer;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tokenizes an output again. The first output goes to llama-tokenize, which is independent of the
 * server; it loads the vocabulary anew each time, so the later ones go to /tokenize.
 */
final class LlamaRecount {
  private static final String PROGRAM = "llama-tokenize";
  private static final Duration LIMIT = Duration.ofSeconds(60);
  private static final Pattern ID_LIST = Pattern.compile("(?m)^\\[([\\d, ]*)]\\s*$");

  private final RunningLlama server;
  private final LlamaTokenizer tokenizer;
  private final AtomicBoolean first = new AtomicBoolean(true);

  LlamaRecount(RunningLlama server, LlamaTokenizer tokenizer) {
    this.server = server;
    this.tokenizer = tokenizer;
  }

  Recount of(String text) {
    Optional<Path> program =
        first.getAndSet(false)
            ? server.binary().flatMap(binary -> binary.sibling(PROGRAM))
            : Optional.empty();
    return program
        .flatMap(path -> byProgram(path, text))
        .orElseGet(() -> new Recount(tokenizer.text(text).size(), "/tokenize"));
  }

  private Optional<Recount> byProgram(Path program, String text) {
    Path file = server.launch().scratch().resolve("output.txt");
    Disk.replace(file, text);
    Map<String, String> env = server.binary().orElseThrow().environment();
    // A tokenizer needs no GPU, and must not take memory on the one that is being measured.
    env.put("CUDA_VISIBLE_DEVICES", "");
    env.put("GGML_DISABLE_VULKAN", "1");
    List<String> command =
        List.of(
            program.toString(),
            "-m",
            server.model().path().toString(),
            "-f",
            file.toString(),
            "--ids",
            "--no-bos",
            "--no-escape",
            "--no-parse-special",
            "--log-disable");
    Programs.Result result = Programs.run(command, env, LIMIT);
    Matcher ids = ID_LIST.matcher(result.output());
    return result.succeeded() && ids.find()
        ? Optional.of(new Recount(new StringTokenizer(ids.group(1), ", ").countTokens(), PROGRAM))
        : Optional.empty();
  }
}
