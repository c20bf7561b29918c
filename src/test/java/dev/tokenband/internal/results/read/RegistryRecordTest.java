package dev.tokenband.internal.results.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.results.write.RegistryRecord;
import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.ReceiptBuilder;
import dev.tokenband.testing.SampleReceipts;
import dev.tokenband.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RegistryRecordTest {
  private static final String SCHEMAS = "https://local-ai-registry.dev/schema/";

  @TempDir Path folder;

  /** Both schemas are handed over as text, so nothing is fetched. */
  private static Schema schema() throws IOException {
    Map<String, String> texts = new HashMap<>();
    for (String name : List.of("speed-sweep.schema.json", "common.schema.json")) {
      texts.put(SCHEMAS + name, Files.readString(Shared.file("records/registry-schema/" + name)));
    }
    SchemaRegistryConfig config =
        SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build();
    return SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_2020_12,
            registry -> registry.schemas(texts).schemaRegistryConfig(config))
        .getSchema(SchemaLocation.of(SCHEMAS + "speed-sweep.schema.json"));
  }

  @Test
  void everyKindOfReceiptGivesAValidRecord() throws IOException {
    Schema schema = schema();

    for (TestReceipt receipt : SampleReceipts.all()) {
      ObjectNode record = RegistryRecord.of(receipt);
      assertThat(schema.validate(record.toString(), InputFormat.JSON))
          .as(receipt.label())
          .isEmpty();
      record.withObject("/provenance/sources/0").put("url", "no uri");
      assertThat(schema.validate(record.toString(), InputFormat.JSON)).hasSize(1);
    }
  }

  @Test
  void windowsReadBackWithTheirFigures() {
    TestReceipt receipt = SampleReceipts.concurrency().label("my recipe").build();
    ObjectNode record = RegistryRecord.of(receipt);
    Path file = Records.save(folder, Json.pretty(record));

    assertThat(record.get("recipe_id").asText()).isEqualTo("my recipe");
    assertThat(record.at("/metrics/peak_generation_tps").asDouble()).isEqualTo(171);
    assertThat(Records.figures(ResultFiles.read(file)))
        .containsExactly(
            "512 1 51 51 1500 310",
            "512 2 88 44 1500 390",
            "512 4 139 34.75 1500 620",
            "512 8 171 21.38 1500 1180");
    assertThat(Records.series(ResultFiles.read(file), Metric.TTFT_MS, 512, 2).percentile(90))
        .hasValue(585);
    assertThat(ResultAudit.of(file).findings()).isEmpty();
  }

  @Test
  void singleRequestsBecomeRowsOfMedians() {
    JsonNode row = RegistryRecord.of(SampleReceipts.pass().build()).at("/rows/1");

    assertThat(
            Stream.of("context_tokens", "concurrency", "decode_tok_s", "samples")
                .map(key -> row.get(key).asDouble()))
        .containsExactly(4096.0, 1.0, 44.2, 3.0);
  }

  @Test
  void anInstalledServerIsNamedByItsRelease() {
    Setup known = ReceiptBuilder.setup(1);
    Setup installed =
        new Setup(
            null,
            new Setup.Build("llama-server", "conda-forge", "1 (3c585b3)", "0", Map.of(), "9222"),
            known.model(),
            known.flags(),
            known.command(),
            known.env(),
            known.facts(),
            known.slotsSpeculate(),
            known.checks());

    assertThat(
            RegistryRecord.of(SampleReceipts.pass().setup(installed).build())
                .at("/metrics/inference_engine_version")
                .asText())
        .isEqualTo("9222");
  }

  @Test
  void whatIsWithheldIsNullAndMarkedUnknown() {
    ObjectNode record = RegistryRecord.of(SampleReceipts.voided().build());

    assertThat(record.at("/rows/0/decode_tok_s").isNull()).isTrue();
    assertThat(record.at("/rows/0/status").asText()).isEqualTo("withheld");
    assertThat(record.at("/metrics/peak_generation_tps").isNull()).isTrue();
    assertThat(record.at("/facts/metrics.peak_generation_tps/state").asText()).isEqualTo("unknown");
    assertThat(record.at("/facts/metrics.inference_engine_version/state").asText())
        .isEqualTo("known");
  }

  @Test
  void theRecordOfARealVllmIsValid() throws IOException {
    assertThat(
            schema()
                .validate(
                    Files.readString(Path.of("fixtures/vllm/registry-sweep.json")),
                    InputFormat.JSON))
        .isEmpty();
  }
}
