package dev.tokenband.benchmarks;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.testing.ReceiptBuilder;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Reading ten times the file takes about ten times as long, in every format. */
class ReaderScalingBenchmark {
  private static final int ROWS = 1000;
  private static final int ROUNDS = 9;

  @TempDir Path folder;

  static Stream<Arguments> formats() {
    String bench =
        "{\"model_type\": \"m\", \"n_threads\": 8, \"n_gen\": 128, \"n_depth\": #, \"avg_ts\": 41.5, \"samples_ts\": [41, 42]}";
    return Stream.of(
        format("llama-bench JSON", "[", bench, ",\n", "]"),
        format("llama-bench JSON Lines", "", bench, "\n", ""),
        format(
            "llama-bench CSV",
            "model_type,n_gen,n_depth,avg_ts\n",
            "\"m\",\"128\",\"#\",\"41.5\"",
            "\n",
            ""),
        format(
            "llama-bench Markdown",
            "| model | test | t/s |\n",
            "| m# | tg128 | 41.50 ± 0.20 |",
            "\nlog line\n",
            ""),
        format(
            "tuning sweep",
            "[",
            "{\"t\": #, \"avg_tps\": 26.1, \"vram_used\": 5000, \"label\": \"t=#\"}",
            ",",
            "]"),
        format(
            "registry sweep",
            "{\"recipe_id\": \"r\", \"rows\": [",
            "{\"concurrency\": 1, \"context_tokens\": #, \"decode_tok_s\": 61.2, \"ttft_ms_p50\": 325}",
            ",",
            "]}"),
        format(
            "vllm bench serve",
            "",
            "{\"max_concurrency\": #, \"output_throughput\": 82.9, \"median_tpot_ms\": 11.2, \"p99_tpot_ms\": 12}",
            "\n",
            ""),
        format(
            "llama-benchy",
            "{\"benchmarks\": [",
            "{\"concurrency\": 1, \"prompt_size\": #, \"tg_throughput\": {\"mean\": 50, \"values\": [49, 51]}}",
            ",",
            "]}"),
        Arguments.of("receipt", (IntFunction<String>) ReaderScalingBenchmark::receipt));
  }

  /** Each row has its number in place of #. */
  private static Arguments format(
      String name, String head, String row, String between, String tail) {
    IntFunction<String> text =
        rows ->
            IntStream.rangeClosed(1, rows)
                .mapToObj(i -> row.replace("#", String.valueOf(i)))
                .collect(joining(between, head, tail));
    return Arguments.of(name, text);
  }

  private static String receipt(int contexts) {
    ReceiptBuilder receipt = new ReceiptBuilder("manyContexts");
    IntStream.rangeClosed(1, contexts).forEach(context -> receipt.decode(context, 44.2));
    return Json.pretty(receipt.build());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("formats")
  void tenTimesTheFile(String format, IntFunction<String> text) {
    Path small = folder.resolve("small");
    Path large = folder.resolve("large");
    Disk.replace(small, text.apply(ROWS));
    Disk.replace(large, text.apply(10 * ROWS));
    // The fastest of several rounds, in turns: the first ones warm up, and noise only adds time.
    double smallSeconds = Double.MAX_VALUE;
    double largeSeconds = Double.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      // Ten reads of the small file leave as much garbage as one of the large.
      smallSeconds = Math.min(smallSeconds, secondsToRead(small, ROWS, 10));
      largeSeconds = Math.min(largeSeconds, secondsToRead(large, 10 * ROWS, 1));
    }

    double ratio = largeSeconds / smallSeconds;
    System.out.println(
        "%s: %s rows in %s ms, ten times as many in %s ms: %s times as long"
            .formatted(
                format,
                ROWS,
                Numbers.fixed(smallSeconds * 1000, 1),
                Numbers.fixed(largeSeconds * 1000, 1),
                Numbers.fixed(ratio, 1)));
    assertThat(ratio).isLessThan(20);
  }

  private static double secondsToRead(Path file, int rows, int times) {
    long start = System.nanoTime();
    for (int i = 0; i < times; i++) {
      assertThat(ResultFiles.read(file).rows()).hasSize(rows);
    }
    return Numbers.secondsSince(start) / times;
  }
}
