package dev.tokenband.internal.results.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Doubt;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.results.write.RegistryRecord;
import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.ReceiptBuilder;
import dev.tokenband.testing.SampleReceipts;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultAuditTest {
  @TempDir Path folder;

  private ResultAudit audit(TestReceipt receipt) {
    return ResultAudit.of(SampleReceipts.write(receipt, folder));
  }

  @Test
  void aSweepWhoseMachineChanged() {
    ResultAudit audit = ResultAudit.of(Records.FIXTURES.resolve("tuning-sweep.json"));

    assertThat(audit.findings())
        .satisfiesExactly(
            repeats ->
                assertThat(repeats)
                    .contains("rows 2 and 4", "40.25 and 21.50", "3904 and 7950 MiB"),
            jump -> assertThat(jump).contains("jumps from 3904 to 7950 MiB"),
            limit -> assertThat(limit).contains("rows 4 and 5", "7990 of 8192 MiB"),
            failed -> assertThat(failed).isEqualTo("row 3: it failed, with no rate"));
    assertThat(audit.notes()).singleElement().asString().contains("row 4", "single sample");
  }

  @Test
  void aSingleSampleIsOnlyANote() {
    ResultAudit audit = ResultAudit.of(Records.FIXTURES.resolve("registry-sweep.json"));

    assertThat(audit.findings()).isEmpty();
    assertThat(audit.notes())
        .singleElement()
        .asString()
        .startsWith("rows 1 and 2: a single sample");
  }

  @ParameterizedTest(name = "{3}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          registry-sweep.json | "decode_tok_s_per_stream": 37.5 | "decode_tok_s_per_stream": 150 | 4 x 150.00 tok/s per stream
          registry-sweep.json | "output_tokens": 3000 | "output_tokens": 2000 | measurement_seconds gives 100.00
          registry-sweep.json | "effective_concurrency": 4 | "effective_concurrency": 3.1 | underfilled: 3.10 of 4
          registry-sweep.json | "underfilled": false | "underfilled": true | underfilled
          registry-sweep.json | "errors": 0 | "errors": 2 | 2 of its requests failed
          registry-sweep.json | "observed" | "oom" | row 3: its status is oom
          tuning-sweep.json | 33.9 | 30 | its best, 30.00 tok/s, is below
          vllm-bench-serve.jsonl | "completed": 600, "failed": 0, | "completed": 593, | 7 of 600 requests failed
          vllm-bench-serve.jsonl | "failed": 0 | "failed": 5 | do not make the 600
          vllm-bench-serve.jsonl | "max_concurrency": 4 | "max_concurrency": 700 | cannot fill 700 streams
          vllm-bench-serve.jsonl | "duration": 200.0 | "duration": 100 | duration gives 600.00
          vllm-bench-serve.jsonl | 241.5 | 20 | percentiles of TTFT are out of order
          llama-benchy.json | "mean": 1024.0 | "mean": 2024.0 | its values give 1024.00
          llama-benchy.json | "ttfr": {"mean": 500.0 | "ttfr": {"mean": 3.0 | first response after 3 ms
          llama-bench/b5649-combined.csv | 54199.897693 | 5419.9897693 | its tokens and avg_ns give
          fenced-receipt.json | "done" | "measure" | stopped in phase measure
          fenced-receipt.json | "inner_rc": 0 | "inner_rc": 137 | exit code 137
          fenced-receipt.json | "runs": 4 | "runs": 9 | counts 9 runs
          fenced-receipt.json | "4/4" | "3/4" | only 3/4
          fenced-receipt.json | "ok": true | "ok": false | build_arch was not as expected
          fenced-receipt.json | 31.80 | 11.80 | 31.20 and 11.80
          """)
  void findsAPlantedFault(String name, String sound, String faulty, String finding) {
    String text = Records.text(name).replace("4371.588046", "43");

    assertThat(ResultAudit.of(Records.save(folder, text)).findings())
        .noneMatch(f -> f.contains(finding));
    assertThat(ResultAudit.of(Records.save(folder, text.replace(sound, faulty))).findings())
        .anyMatch(f -> f.contains(finding));
  }

  @Test
  void aLlamaBenchRunThatDiedHalfway() {
    assertThat(
            ResultAudit.of(Records.FIXTURES.resolve("llama-bench/b9222-failed-halfway.md"))
                .findings())
        .singleElement()
        .asString()
        .contains("stopped early", "missing.gguf");
  }

  @Test
  void soundReceiptsHaveNoFindingsEvenWhenTheyFailed() {
    assertThat(
            Stream.of(
                SampleReceipts.pass(),
                SampleReceipts.regression(),
                SampleReceipts.comparison(),
                SampleReceipts.concurrency()))
        .allSatisfy(receipt -> assertThat(audit(receipt.build()).findings()).isEmpty());
  }

  @Test
  void receiptsWithoutAMeasurement() {
    assertThat(audit(SampleReceipts.voided().build()).findings())
        .isNotEmpty()
        .allMatch(f -> f.contains("COUNT-UNVERIFIED"));
    assertThat(audit(SampleReceipts.error().build()).findings())
        .singleElement()
        .asString()
        .contains("out of memory");
    assertThat(audit(SampleReceipts.pass().unfinished().build()).findings())
        .singleElement()
        .asString()
        .contains("had not ended");
    assertThat(audit(SampleReceipts.sweep().build()).findings())
        .contains("row 6: failed: out of memory at load");
  }

  @Test
  void aReceiptThatContradictsItself() {
    String runs =
        Json.pretty(SampleReceipts.pass().build())
            .replace("\"decode_tok_s\": 44.2", "\"decode_tok_s\": 64.2");
    String windows =
        Json.pretty(SampleReceipts.concurrency().build())
            .replace("\"output_tokens\": 2640", "\"output_tokens\": 1000");

    assertThat(ResultAudit.of(Records.save(folder, runs)).findings())
        .containsExactly("run 5: decode is 44.20, but decode_tok_s is 64.20");
    assertThat(ResultAudit.of(Records.save(folder, windows)).findings())
        .singleElement()
        .asString()
        .contains("row 2", "33.33");
  }

  @Test
  void scatterAndSingleRunsInAReceiptAreNotes() {
    ResultAudit audit =
        audit(new ReceiptBuilder("x").decode(512, 20.0, 30.0, 31.0).decode(1024, 9.0).build());

    assertThat(audit.findings()).isEmpty();
    assertThat(audit.notes())
        .contains(
            "decode at 512: its runs scatter, at 20.00, 30.00 and 31.00 tok/s",
            "decode at 1024: a single sample, so its noise is unknown");
  }

  @Test
  void aDisturbedWindowIsOnlyANoteOnceItWasRepeated() {
    ObjectNode stored = Json.MAPPER.valueToTree(SampleReceipts.concurrency().build());
    ArrayNode loads = stored.withArrayProperty("loads");
    ObjectNode disturbed = loads.get(1).deepCopy();
    disturbed.put("withheld", new Doubt(Doubt.Reason.DISTURBED, "a build ran").text());
    loads.insert(1, disturbed);
    TestReceipt repeated = Json.MAPPER.convertValue(stored, TestReceipt.class);
    loads.remove(2);
    TestReceipt notRepeated = Json.MAPPER.convertValue(stored, TestReceipt.class);
    ResultFile published =
        ResultFiles.read(Records.save(folder, Json.pretty(RegistryRecord.of(repeated))));

    assertThat(audit(repeated).findings()).isEmpty();
    assertThat(audit(repeated).notes()).anyMatch(note -> note.contains("a build ran"));
    assertThat(Records.series(published, Metric.DECODE, 512, 2).median()).hasValue(44);
    assertThat(audit(notRepeated).findings()).singleElement().asString().contains("a build ran");
  }
}
