package dev.tokenband.internal.run.baseline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.SetupDifferences.Side;
import dev.tokenband.internal.core.judge.VoidException;
import dev.tokenband.internal.core.plan.BaselinePlan;
import dev.tokenband.internal.core.plan.Expectations;
import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.core.plan.ImagePlan;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.plan.Work;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Machine;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.results.read.BaselineFile;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.testing.OtherJvm;
import dev.tokenband.testing.ReceiptBuilder;
import dev.tokenband.testing.SampleReceipts;
import dev.tokenband.testing.Shared;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BaselinesTest {
  private static final Cell DECODE = new Cell(Metric.DECODE, 4096, 1);
  private static final Setup SETUP = ReceiptBuilder.setup(8646);
  private static final Machine MACHINE = SampleReceipts.pass().build().machine();
  private static final Side SAME = new Side(SETUP, MACHINE, null);
  private static final List<List<Series>> STARTS =
      Stream.of(44.1, 45.3, 43.8, 46.0, 44.9, 45.5, 44.4, 45.1)
          .map(BaselinesTest::measured)
          .toList();

  @TempDir Path folder;

  private static List<Series> measured(double median) {
    return List.of(
        Series.of(DECODE, List.of(median - 1, median, median + 9)),
        Series.of(new Cell(Metric.TTFT_MS, 4096, 1), List.of(10 * median)));
  }

  private static BaselineKey key(String test, WorkloadPlan workload) {
    TestPlan plan =
        new TestPlan(
            new TestIdentity(test, "", Path.of("unused"), "mvn test"),
            Settings.from(Map.of()),
            new LlamaPlan(
                "", "", ImagePlan.NONE, "m", "", List.of(), Map.of(), Duration.ofSeconds(1)),
            workload,
            new Work(Work.PROMPTS, workload.tokens()),
            FencePlan.NONE,
            Expectations.NONE,
            Secrets.NONE);
    return BaselineKey.of(plan, List.of(), SETUP, MACHINE);
  }

  private static BaselineKey key(String test) {
    return key(test, WorkloadPlan.DEFAULT);
  }

  private static BaselinePlan plan(Path file, double tolerance, Metric... more) {
    return new BaselinePlan(
        file, tolerance, Stream.concat(Stream.of(Metric.DECODE), Stream.of(more)).toList());
  }

  private Path file() {
    return folder.resolve("new folder/baselines.json");
  }

  private static List<String> record(BaselinePlan plan, String test) {
    return Baselines.record(plan, test(key(test)), STARTS, SETUP, MACHINE, null);
  }

  private static KeyMigration test(BaselineKey key) {
    return new KeyMigration(key, "", null);
  }

  private static Verdict judge(BaselinePlan plan, double rate, Side now) {
    return Baselines.find(plan, test(key("T#a")), "mvn test").judge(measured(rate), now).get(0);
  }

  @Test
  void recordingPrintsTheBandAndWhatItCanCatch() {
    assertThat(record(plan(file(), Double.NaN, Metric.TTFT_MS), "T#a"))
        .hasSize(5)
        .contains(
            "decode at 4096: 42.2-47.74 tok/s. Smallest slowdown that it can catch: 6.0% (95 times in 100 from 8.9%).",
            "  @ExpectBand(context = 4096, concurrency = 1, min = 42.2, max = 47.74, failIfBetter = false)")
        .last()
        .asString()
        .startsWith("  @ExpectBand(metric = Metric.TTFT_MS, context = 4096");
  }

  @Test
  void aBandTooWideToCatchAHalvingIsVoid() throws IOException {
    BaselinePlan plan = plan(file(), Double.NaN);
    record(plan, "T#a");
    assertThat(Baselines.find(plan, test(key("T#a")), "mvn test").reach(measured(44)))
        .singleElement()
        .asString()
        .contains("Smallest slowdown that it can catch: 6.0%");

    Files.writeString(file(), Files.readString(file()).replace("45.3", "45,3"));

    assertThat(judge(plan, 5, SAME).message())
        .startsWith("VOID decode at 4096")
        .contains("too wide", "45, 3,");
    assertThat(judge(plan, 44, SAME).outcome()).isEqualTo(Outcome.VOID);
    assertThat(judge(plan(file(), 0.1), 5, SAME).outcome()).isEqualTo(Outcome.REGRESSION);
  }

  @Test
  void anEarlierEntryIsMigratedHoweverItsCorpusWasSaved() throws IOException {
    List<String> saved = List.of("one\ntwo\n", "one\r\ntwo\r\n", "\uFEFFone\r\ntwo", "one\ntwo");
    Path corpus = folder.resolve("corpus.txt");
    KeyMigration today = new KeyMigration(withCorpus("[\"f16\"]", "one\ntwo"), "1", corpus);
    for (String then : saved) {
      Files.deleteIfExists(file());
      Baselines.record(
          plan(file(), 0.1), test(withCorpus("1", then)), STARTS, SETUP, MACHINE, null);
      Files.writeString(corpus, then);
      assertThat(Baselines.find(plan(file(), 0.1), today, "").missing())
          .as("an entry with today's spelling is never guessed at")
          .isPresent();

      Files.writeString(file(), Files.readString(file()).replace("\"key_version\": 2,", ""));
      for (String now : saved) {
        Files.writeString(corpus, now);
        assertThat(BaselineKey.corpusText(corpus).strip()).isEqualTo("one\ntwo");
        assertThat(Baselines.find(plan(file(), 0.1), today, "").missing()).isEmpty();
      }
      Files.writeString(corpus, "one\nthree\n");
      KeyMigration otherText = new KeyMigration(withCorpus("1", "one\nthree"), "1", corpus);
      assertThat(Baselines.find(plan(file(), 0.1), otherText, "").missing()).isPresent();
    }

    Files.writeString(corpus, "one\ntwo");
    Baselines.record(plan(file(), 0.1), today, STARTS, SETUP, MACHINE, null);
    assertThat(BaselineFile.read(file()).orElseThrow())
        .map(BaselineKey::of)
        .containsExactly(today.key());
  }

  private static BaselineKey withCorpus(String row, String text) {
    return new BaselineKey(
        "T#a",
        row,
        SETUP.model().name(),
        BaselineKey.corpusPart(Hashes.sha256(text)),
        SETUP.facts().contextPerSlot(),
        MACHINE.kind());
  }

  @Test
  void warnsOfAToleranceInsideTheNoise() {
    assertThat(record(plan(file(), 0.02), "T#a")).last().asString().contains("false alarms");
    assertThat(record(plan(file(), 0.2), "T#a")).last().asString().contains("min = 36, max = 54");
  }

  @Test
  void anOrdinaryRunJudgesAndLeavesTheFileAlone() throws IOException {
    BaselinePlan plan = plan(file(), Double.NaN);
    record(plan, "T#a");
    byte[] recorded = Files.readAllBytes(file());

    assertThat(judge(plan, 44, SAME))
        .extracting("outcome", "warning")
        .containsExactly(Outcome.PASS, null);
    assertThat(judge(plan, 60, SAME).outcome()).isEqualTo(Outcome.PASS);
    assertThat(judge(plan, 60, SAME).warning()).contains("Better than the baseline");
    assertThat(judge(plan, 40, SAME).message())
        .startsWith("REGRESSION decode at 4096: 40.00 tok/s")
        .contains("Nothing in the set-up differs");
    assertThat(judge(plan(file(), 0.2), 40, SAME).passed()).isTrue();
    assertThat(file()).hasBinaryContent(recorded);
    assertThat(file().getParent().toFile().list()).containsExactly("baselines.json");
  }

  @Test
  void aRegressionSaysWhatChanged() {
    BaselinePlan plan = plan(file(), Double.NaN);
    record(plan, "T#a");

    assertThat(judge(plan, 40, new Side(ReceiptBuilder.setup(9222), MACHINE, null)).message())
        .containsSubsequence("likeliest cause first", "build: release 8646", "-> release 9222");
  }

  @Test
  void noEntryIsVoidWithTheCommandAndTheNearestEntry() {
    BaselinePlan plan = plan(file(), Double.NaN);
    assertThat(judge(plan, 44, SAME).message())
        .startsWith("VOID baseline:")
        .endsWith("mvn test -Dtokenband.record=true");
    assertThat(file().getParent()).doesNotExist();

    record(plan, "T#a");
    BaselineKey here = key("T#a");
    BaselineKey elsewhere =
        new BaselineKey("T#a", "", here.model(), here.workload(), 512, "laptop");

    assertThat(Baselines.find(plan, test(elsewhere), "mvn test").missing().orElseThrow().message())
        .contains(
            "machine \"" + MACHINE.kind() + "\" (now \"laptop\")",
            "context size \"33024\" (now \"512\")");
  }

  @Test
  void aMetricThatWasNotRecordedOrNotMeasuredIsVoid() {
    record(plan(file(), Double.NaN), "T#a");

    assertThat(
            Baselines.find(
                    plan(file(), Double.NaN, Metric.TTFT_MS, Metric.PEAK_VRAM_MIB),
                    test(key("T#a")),
                    "mvn test")
                .judge(measured(44), SAME))
        .extracting(Verdict::outcome)
        .containsExactly(Outcome.PASS, Outcome.VOID, Outcome.VOID);
  }

  @Test
  void theKeyHoldsTheWorkloadButNotItsSecretsOrSpelling() {
    Function<String, BaselineKey> asking =
        request ->
            key(
                "T#a",
                new WorkloadPlan(List.of(4096, 512), 64, 3, 1, 0, null, request, true, false));

    assertThat(key("T#a").workload()).isEqualTo("context 512, tokens 128, repeats 3, warmups 1");
    assertThat(asking.apply("{\"a\":1,\"key\":\"hush\"}"))
        .isEqualTo(asking.apply("{ \"key\": \"hush\", \"a\": 1 }"))
        .isNotEqualTo(asking.apply("{\"a\":2,\"key\":\"hush\"}"))
        .extracting(BaselineKey::workload)
        .asString()
        .matches("context 512 4096, tokens 64, repeats 3, warmups 1, chat, request \\p{XDigit}{8}");
  }

  @Test
  void recordsNothingFromTooFewOrUnverifiedStarts() {
    List<List<Series>> withheld = new ArrayList<>(STARTS);
    withheld.set(3, List.of(Series.withheld(DECODE, "COUNT-UNVERIFIED")));

    for (List<List<Series>> starts : List.of(withheld, STARTS.subList(0, 7))) {
      assertThatThrownBy(
              () ->
                  Baselines.record(
                      plan(file(), Double.NaN), test(key("T#a")), starts, SETUP, MACHINE, null))
          .isInstanceOf(VoidException.class)
          .hasMessageStartingWith("VOID");
    }
    assertThat(file()).doesNotExist();
  }

  @Test
  void recordingAgainReplacesOneEntryInASortedFileWithoutPaths() {
    Stream.of("T#b", "T#a", "T#b").forEach(test -> record(plan(file(), Double.NaN), test));

    assertThat(BaselineFile.read(file()).orElseThrow())
        .extracting(BaselineFile.Entry::test)
        .containsExactly("T#a", "T#b");
    assertThat(file()).content().doesNotContain("/opt/", "/models/", "null");
  }

  @Test
  void readsTheFileAsWindowsSavesIt() throws IOException {
    BaselinePlan plan = plan(file(), Double.NaN);
    record(plan, "T#a");
    Files.writeString(
        file(), Files.readString(file()).replace("\n", "\r\n"), StandardCharsets.UTF_16);

    assertThat(judge(plan, 44, SAME).passed()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "schema_version": 2 | "schema_version": 3 | Upgrade Tokenband
          44.1 | -44.1 | several positive figures for decode at 4096
          44.1 | "fast" | entries[0].figures[0].starts[0]
          T#b | T#a | is there twice
          (?m)^  "entries" | <<<<<<< HEAD | merge conflict
          (?s)"workload".* | '' | cut off
          """)
  void aDamagedFileIsNamedAndNeverOverwritten(String from, String to, String cause)
      throws IOException {
    BaselinePlan plan = plan(file(), Double.NaN);
    record(plan, "T#a");
    record(plan, "T#b");
    String damaged = Files.readString(file()).replaceFirst(from, to);
    Files.writeString(file(), damaged);

    assertThatThrownBy(() -> Baselines.isRecordable(plan))
        .hasMessageContainingAll("baselines.json", cause);
    assertThatThrownBy(() -> record(plan, "T#c")).isInstanceOf(TokenbandException.class);
    assertThat(file()).hasContent(damaged);
  }

  @Test
  void aReceiptIsABaselineGivenATolerance() {
    Path receipt = SampleReceipts.write(SampleReceipts.pass().build(), folder);
    BaselinePlan plan = plan(receipt, 0.1);

    assertThat(Baselines.isRecordable(plan)).isFalse();
    assertThat(judge(plan, 40, SAME).passed()).isTrue();
    assertThat(judge(plan, 39, SAME).message())
        .startsWith("REGRESSION decode at 4096: 39.00 tok/s, expected 39.78-48.62");
    assertThatThrownBy(() -> Baselines.isRecordable(plan(receipt, Double.NaN)))
        .hasMessageContaining("Add a tolerance");
    assertThatThrownBy(() -> record(plan, "T#a")).hasMessageContaining("left as it is");
  }

  @Test
  void aReceiptFromAnotherMachineOrAWithheldOneIsVoid() {
    Path other = SampleReceipts.write(SampleReceipts.pass().machine("laptop").build(), folder);
    Path withheld = SampleReceipts.write(SampleReceipts.voided().build(), folder);

    assertThat(judge(plan(other, 0.1), 44, SAME).message())
        .startsWith("VOID")
        .contains("measured on laptop");
    assertThat(judge(plan(withheld, 0.1), 44, SAME).message())
        .startsWith("VOID")
        .contains("COUNT-UNVERIFIED");
  }

  @Test
  void aRegistrySweepGivesABandForEachOfItsCells() {
    BaselinePlan plan = plan(Shared.file("records/reference/registry-sweep.json"), 0.1);
    List<Series> twoStreams = List.of(Series.of(new Cell(Metric.DECODE, 78, 2), List.of(30.0)));

    assertThat(Baselines.find(plan, test(key("T#a")), "").judge(twoStreams, SAME).get(0).message())
        .startsWith("REGRESSION decode at 78 with 2 streams: 30.00 tok/s, expected 38.6-47.19");
    assertThat(judge(plan, 44, SAME).message()).startsWith("VOID").contains("it has decode at 78");
  }

  @Test
  void otherToolsFilesAreNoBaseline() {
    assertThatThrownBy(
            () ->
                Baselines.isRecordable(
                    plan(Shared.file("records/llama-bench/2025-user-run.json"), 0.1)))
        .hasMessageContaining("llama-bench");
  }

  @Test
  @Timeout(120)
  void threadsAndJvmsThatRecordAtOnceLoseNoEntry() throws IOException, InterruptedException {
    List<Process> jvms = new ArrayList<>();
    try {
      for (String name : List.of("A", "B")) {
        List<String> command = OtherJvm.command(Recorder.class, OtherJvm.QUICK_START);
        command.addAll(List.of(file().toString(), name));
        jvms.add(new ProcessBuilder(command).redirectErrorStream(true).start());
      }
      for (Process jvm : jvms) {
        assertThat(jvm.inputReader(UTF_8).lines().anyMatch("waiting"::equals)).isTrue();
      }
      for (Process jvm : jvms) {
        jvm.getOutputStream().close();
      }
      for (Process jvm : jvms) {
        assertThat(jvm.waitFor()).isZero();
      }
    } finally {
      jvms.forEach(Process::destroyForcibly);
    }

    assertThat(BaselineFile.read(file()).orElseThrow()).hasSize(2 * (1 + Recorder.THREADS));
  }

  /** Records once to load its classes, then from many threads when its input closes. */
  static final class Recorder {
    static final int THREADS = 10;

    private Recorder() {}

    public static void main(String[] args) throws IOException {
      BaselinePlan plan = plan(Path.of(args[0]), Double.NaN);
      record(plan, args[1]);
      System.out.println("waiting");
      System.in.readAllBytes();
      IntStream.range(0, THREADS).forEach(i -> new Thread(() -> record(plan, args[1] + i)).start());
    }
  }
}
