package dev.tokenband.internal.results.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.TokenbandException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

class ReaderPropertiesTest {
  private static final List<String> FILES =
      List.of(
          "llama-bench/b5649-combined.csv",
          "llama-bench/b7423-progress.md",
          "llama-bench/b8646-flash-attention.jsonl",
          "llama-bench/b9222-depth.json",
          "fenced-receipt.json",
          "llama-benchy.json",
          "registry-sweep.json",
          "tuning-sweep.json",
          "vllm-bench-serve.jsonl",
          "version-1/receipt.json",
          "version-1/sweep.json");

  private static final Pattern JSON_VALUE =
      Pattern.compile("(?<=\": )(-?[\\d.]+|\"[^\"]*\"|null|true|false)");

  record Measured(boolean decode, int tokens, int depth, double rate) {}

  private Path folder;

  @BeforeProperty
  void createFolder() throws IOException {
    folder = Files.createTempDirectory("records");
  }

  @AfterProperty
  void deleteFolder() {
    Disk.deleteTree(folder);
  }

  @Provide
  Arbitrary<String> fixtures() {
    return Arbitraries.of(FILES);
  }

  @Provide
  Arbitrary<Function<String, byte[]>> savings() {
    return Combinators.combine(
            Arbitraries.of("UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "windows-1252"),
            Arbitraries.of("", "\uFEFF"),
            Arbitraries.of("\n", "\r\n", "\r", "\n\n", " \n"),
            Arbitraries.of(
                "",
                "Results, March\n\n",
                "[INFO] start\n\u001b[32mggml_cuda_init: found 1 CUDA devices:\u001b[0m\n",
                "```\n"),
            Arbitraries.of("", "\n\n", "\ndone, in 3 s\n"))
        .as(
            (charset, mark, lineEnd, before, after) ->
                text ->
                    ((charset.startsWith("UTF") ? mark : "") + before + text + after)
                        .replace("\n", lineEnd)
                        .getBytes(Charset.forName(charset)));
  }

  @Property(seed = "601", tries = 300)
  void aFileAsPeopleSaveItReadsLikeTheCleanOne(
      @ForAll("fixtures") String name, @ForAll("savings") Function<String, byte[]> saving) {
    ResultFile clean = Records.fixture(name);

    ResultFile saved = ResultFiles.read(Records.save(folder, saving.apply(Records.text(name))));

    assertThat(saved.rows()).isEqualTo(clean.rows());
    assertThat(saved.series()).isEqualTo(clean.series());
  }

  @Example
  void aWindowsCodePageKeepsItsFiguresAndWarnsOfItsLetters() {
    String csv = "model_type;n_prompt;n_gen;n_depth;avg_ts\nCafé;512;0;4\u00a0096;1\u00a0234,5\n";

    ResultFile saved =
        ResultFiles.read(Records.save(folder, csv.getBytes(Charset.forName("windows-1252"))));

    assertThat(Records.figures(saved)).containsExactly("4096 1 - - 1234.5 -");
    assertThat(saved.warnings()).anyMatch(warning -> warning.contains("Save the file as UTF-8"));
  }

  @Example
  void readsWhatPowerShellAppendedToAUtf8File() throws IOException {
    String row = "{\"n_prompt\": 0, \"n_gen\": 8, \"avg_ts\": %d}\n";
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(row.formatted(10).getBytes(UTF_8));
    bytes.write(("\uFEFF" + row.formatted(11)).getBytes(StandardCharsets.UTF_16LE));

    assertThat(ResultFiles.read(Records.save(folder, bytes.toByteArray())).rows()).hasSize(2);
  }

  @Provide
  Arbitrary<List<Measured>> measurements() {
    return Combinators.combine(
            Arbitraries.of(true, false),
            Arbitraries.integers().between(1, 8192),
            Arbitraries.integers().between(0, 1 << 20),
            Arbitraries.integers().between(1, 99_999_999).map(thousandths -> thousandths / 1000.0))
        .as(Measured::new)
        .list()
        .ofMinSize(1)
        .ofMaxSize(8);
  }

  @Property(seed = "602", tries = 100)
  void everyLlamaBenchFormatGivesBackWhatWasMeasured(@ForAll("measurements") List<Measured> rows) {
    String json = "{\"n_prompt\": %d, \"n_gen\": %d, \"n_depth\": %d, \"avg_ts\": %.3f}\n";
    List<String> texts =
        List.of(
            lines(rows, Locale.ROOT, json),
            "[" + lines(rows, Locale.ROOT, json).strip().replace("\n", ",") + "]",
            "n_prompt,n_gen,n_depth,avg_ts\n"
                + lines(rows, Locale.ROOT, "\"%d\",\"%d\",\"%d\",\"%.3f\"\n"),
            "n_prompt;n_gen;n_depth;avg_ts\n"
                + lines(rows, Locale.GERMANY, "%,d;%,d;%,d;%,.3f\n;;;\n"),
            "n_prompt\tn_gen\tn_depth\tavg_ts\n" + lines(rows, Locale.US, "%,d\t%,d\t%,d\t%,.3f\n"),
            "| model | test | t/s |\n"
                + lines(rows, Locale.ROOT, "| m | %5$s @ d%3$d | %4$.3f ± 0.01 |\n"));
    for (String text : texts) {
      assertThat(ResultFiles.read(Records.save(folder, text)).rows())
          .as(text)
          .extracting(
              ResultFile.Row::contextTokens,
              row -> row.figure(Metric.AGGREGATE_DECODE),
              row -> row.figure(Metric.PREFILL))
          .containsExactlyElementsOf(
              rows.stream()
                  .map(
                      m ->
                          tuple(
                              m.depth(),
                              m.decode() ? m.rate() : null,
                              m.decode() ? null : m.rate()))
                  .toList());
    }
  }

  private static String lines(List<Measured> rows, Locale locale, String format) {
    return rows.stream()
        .map(
            m ->
                String.format(
                    locale,
                    format,
                    m.decode() ? 0 : m.tokens(),
                    m.decode() ? m.tokens() : 0,
                    m.depth(),
                    m.rate(),
                    (m.decode() ? "tg" : "pp") + m.tokens()))
        .collect(joining());
  }

  @Property(seed = "603", tries = 400)
  void aCutFileNeverGivesAFigureThatTheWholeOneLacks(
      @ForAll("fixtures") String name, @ForAll Random random) {
    String text = Records.text(name);
    Path file = Records.save(folder, text.substring(0, random.nextInt(text.length())));

    readOrRefuse(file)
        .ifPresent(
            cut ->
                assertThat(Records.figures(Records.fixture(name)))
                    .containsAll(Records.figures(cut)));
  }

  @Property(seed = "604", tries = 1000)
  void damageGivesAMessageOrSoundFigures(@ForAll("fixtures") String name, @ForAll Random random) {
    List<String> odd =
        List.of(
            "null",
            "0",
            "-1",
            "1e400",
            "1e-320",
            "2147483648",
            "\"x\"",
            "\"\"",
            "[]",
            "{}",
            "true",
            "\"",
            "|",
            ",",
            "\n");
    StringBuilder text = new StringBuilder(Records.text(name));
    List<MatchResult> values = JSON_VALUE.matcher(text).results().toList();
    String damage = odd.get(random.nextInt(odd.size()));
    if (values.isEmpty() || random.nextInt(4) == 0) {
      int at = random.nextInt(text.length());
      text.replace(at, at + random.nextInt(20), damage);
    } else {
      MatchResult value = values.get(random.nextInt(values.size()));
      text.replace(value.start(), value.end(), damage);
    }

    readOrRefuse(Records.save(folder, text.toString()))
        .ifPresent(
            file ->
                assertThat(file.rows())
                    .flatExtracting(
                        row -> row.figure(Metric.AGGREGATE_DECODE),
                        row -> row.figure(Metric.DECODE),
                        row -> row.figure(Metric.PREFILL))
                    .allMatch(
                        rate ->
                            rate == null || ((double) rate > 0 && Double.isFinite((double) rate))));
  }

  /** Any other exception fails the property. */
  private static Optional<ResultFile> readOrRefuse(Path file) {
    try {
      ResultFile read = ResultFiles.read(file);
      assertThat(ResultAudit.of(file).kind()).isEqualTo(read.kind());
      return Optional.of(read);
    } catch (TokenbandException refusal) {
      assertThat(refusal).hasMessageContaining(file.toString());
      return Optional.empty();
    }
  }
}
