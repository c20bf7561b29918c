package dev.tokenband.benchmarks;

import dev.tokenband.internal.frontend.cli.Main;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Words;
import dev.tokenband.testing.OtherJvm;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A load generator's command for the same work: parallel streams of chat requests, for a time. */
enum LoadClient {
  TOKENBAND("out/gate/streams/receipt.json"),
  GUIDELLM("guidellm.json"),
  AIPERF("out/profile_export_aiperf.json");

  static final int STREAMS = 4;
  static final int TOKENS = 64;
  static final int SECONDS = 15;
  private static final List<String> WORDS = List.of("the", "of", "and", "to", "in", "is", "it");

  private final String result;

  LoadClient(String result) {
    this.result = result;
  }

  Path result(Path folder) {
    return folder.resolve(result);
  }

  /** Writes the client's input files into that folder, where the command must run. */
  String command(Path folder, String url, String model) {
    String tokenizer = quoted(System.getProperty("tokenizer", "openai-community/gpt2"));
    return switch (this) {
      case TOKENBAND -> {
        // Tokenband puts a six-digit mark before each prompt, so the others' files have one too.
        writePrompts(folder, "", "prompt", "output_tokens");
        Disk.replace(
            folder.resolve("gate.yaml"),
            """
            openAiServer: {url: "%s"}
            tests:
              streams:
                requests: {file: prompts.jsonl}
                workload: {repeats: 1, warmups: 0}
                concurrency: {value: %d, windowSeconds: %d}
            """
                .formatted(url, STREAMS, SECONDS));
        yield "%s -cp %s %s run gate.yaml -Dtokenband.output=out"
            .formatted(
                quoted(Path.of(System.getProperty("java.home"), "bin", "java").toString()),
                quoted(
                    OtherJvm.classPath().stream()
                        .map(entry -> entry.toAbsolutePath().toString())
                        .collect(Collectors.joining(":"))),
                Main.class.getName());
      }
      case GUIDELLM -> {
        writePrompts(folder, "123456 ", "prompt", "output_tokens_count");
        yield ("%s run --backend kind=openai_http,target=%s,model=%s,validate_backend=false"
                + " --profile kind=concurrent,streams=%d --constraint kind=max_duration,seconds=%d"
                + " --tokenizer kind=huggingface_auto,model=%s --data kind=json_file,path=prompts.jsonl"
                + " --output kind=json,path=guidellm.json --disable-progress")
            .formatted(program("guidellm"), url, model, STREAMS, SECONDS, tokenizer);
      }
      case AIPERF -> {
        writePrompts(folder, "123456 ", "text", "output_length");
        yield ("%s profile --url %s --model %s --endpoint-type chat --streaming --concurrency %d"
                + " --benchmark-duration %d --tokenizer %s --use-server-token-count"
                + " --input-file prompts.jsonl --custom-dataset-type single_turn"
                + " --extra-inputs ignore_eos:true --artifact-dir out --ui none"
                + " --no-gpu-telemetry --no-server-metrics")
            .formatted(program("aiperf"), url, model, STREAMS, SECONDS, tokenizer);
      }
    };
  }

  private static void writePrompts(Path folder, String mark, String textKey, String lengthKey) {
    Random random = new Random(1);
    Disk.replace(
        folder.resolve("prompts.jsonl"),
        IntStream.range(0, 1000)
            .mapToObj(
                row ->
                    random
                        .ints(100, 0, WORDS.size())
                        .mapToObj(WORDS::get)
                        .collect(Collectors.joining(" ", mark, "")))
            .map(text -> Json.line(Map.of(textKey, text, lengthKey, TOKENS)) + "\n")
            .collect(Collectors.joining()));
  }

  private static String program(String name) {
    return quoted(System.getProperty(name, name));
  }

  private static String quoted(String word) {
    return Words.join(List.of(word));
  }
}
