package dev.tokenband.features.workloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.Metric;
import dev.tokenband.Receipt;
import dev.tokenband.Tokenband;
import dev.tokenband.TokenbandAssertions;
import dev.tokenband.internal.support.Words;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.ReadsVerdicts;
import dev.tokenband.testing.RealServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Embedding and reranking on the real server, under each load and check. */
@NeedsServer
@ExtendWith(ReadsVerdicts.class)
class EmbeddingsTest {
  private static final String SMALL = "synthetic:dense,width=64,layers=2";
  private static final String DEEP = "synthetic:dense,width=64,layers=24";

  @TempDir Path output;

  private Tokenband test() {
    return Tokenband.test("embeddings")
        .set("tokenband.output", output.toString())
        .set("tokenband.binary", RealServer.binary().executable().toString())
        .context(64)
        .embeddings(e -> e.batch(4));
  }

  private Tokenband embedding(String model) {
    return test().llamaServer(s -> s.model(model).args("-t 1 --pooling mean"));
  }

  private static Receipt pass(Tokenband test) {
    Receipt receipt = test.run();
    TokenbandAssertions.assertThat(receipt).passed();
    return receipt;
  }

  private static void assertMisses(Tokenband test, String start) {
    Receipt receipt = test.run();
    assertThatThrownBy(() -> TokenbandAssertions.assertThat(receipt).passed())
        .hasMessageStartingWith(start);
  }

  @ParameterizedTest
  @CsvSource({"false, --embeddings --pooling mean", "true, -t 1"})
  void aBandPassesAndFailsOnInputsOfTheDeclaredLength(boolean rerank, String args) {
    Tokenband test =
        test()
            .llamaServer(s -> s.model(SMALL).args(args, "-t 1"))
            .context(600)
            .workload(w -> w.repeats(1))
            .embeddings(e -> e.batch(3).rerank(rerank));
    Receipt receipt = pass(test.expectBand(b -> b.metric(Metric.PREFILL).min(1)));

    double seconds = receipt.median(Metric.LATENCY_MS, 600).orElseThrow() / 1000;
    assertThat(receipt.median(Metric.PREFILL, 600).orElseThrow() * seconds)
        .isBetween(1797.0, 1801.0);
    assertThat(receipt.median(Metric.DECODE, 600)).isEmpty();
    assertMisses(
        test.expectBand(b -> b.metric(Metric.LATENCY_MS).max(0.001)),
        "REGRESSION latency at 600: ");
  }

  @Test
  void aWindowOfStreamsIsJudged() {
    Tokenband test =
        embedding(DEEP)
            .embeddings(e -> e.batch(48))
            .concurrency(c -> c.value(2).windowSeconds(2))
            .expectBand(b -> b.metric(Metric.LATENCY_MS).max(600_000))
            .expectBand(b -> b.metric(Metric.PREFILL).min(1e9));
    assertMisses(test, "REGRESSION prefill at 64 with 2 streams: ");
  }

  @Test
  void aComparisonCatchesASlowerModelAloneAndUnderLoad() {
    assertMisses(
        embedding(DEEP)
            .expectNoSlowerThan(c -> c.model(SMALL).metrics(Metric.LATENCY_MS).detect(0.5)),
        "REGRESSION latency at 64: ");
    pass(
        embedding(SMALL)
            .concurrency(c -> c.value(2))
            .expectNoSlowerThan(c -> c.model(DEEP).metrics(Metric.PREFILL).detect(0.5)));
  }

  @Test
  void aBaselineIsRecordedAndCatchesASlowerServer() {
    Path baselines = output.resolve("baselines.json");
    Path model = output.resolve("model.gguf");
    Tokenband test =
        embedding(model.toString())
            .expectBaseline(
                b -> b.file(baselines.toString()).metrics(Metric.LATENCY_MS).tolerance(0.9));
    copy(model, SMALL);
    pass(test.set("tokenband.record", "true"));
    copy(model, "synthetic:dense,width=512,layers=8");
    assertMisses(test.set("tokenband.record", "false"), "REGRESSION latency at 64: ");
  }

  private static void copy(Path name, String model) {
    try {
      Files.copy(RealServer.model(model), name, StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aServerThatACommandStartsIsMeasuredToo() {
    String command =
        Words.join(
            List.of(
                RealServer.binary().executable().toString(),
                "-m",
                RealServer.model(SMALL).toString()));
    pass(
        test()
            .openAiServer(
                s -> s.command(command, "-t 1 -c 1024 --embeddings --pooling mean --port {port}"))
            .workload(w -> w.request("{\"encoding_format\": \"base64\"}"))
            .expectBand(b -> b.metric(Metric.LATENCY_MS).max(600_000)));
  }

  @Test
  void whatHasNoMeaningIsRefusedBeforeTheStart() {
    assertThatThrownBy(embedding(SMALL).expectBand(1, 2)::run)
        .hasMessageContaining("has no DECODE. Name the metric LATENCY_MS");
    assertThatThrownBy(embedding(SMALL).expectNoSlowerThan(c -> c.model(DEEP))::run)
        .hasMessageContaining("has no DECODE");
    assertThatThrownBy(embedding(SMALL).embeddings(e -> e.batch(0))::run)
        .hasMessageContaining("batch is 0");
    assertThatThrownBy(embedding(SMALL).workload(w -> w.chat(true))::run)
        .hasMessageContaining("cannot go with @Embeddings");
  }
}
