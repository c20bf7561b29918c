package dev.tokenband.testing;

import dev.tokenband.Metric;
import dev.tokenband.Placement;
import dev.tokenband.internal.core.plan.Work;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Load;
import dev.tokenband.internal.core.result.Machine;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Usage;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Builds a made-up receipt whose runs, series and outcome agree. See {@link SampleReceipts}. */
public final class ReceiptBuilder {
  private static final int TOKENS = 128;
  private static final Usage USAGE = new Usage(1.2, 9.5, 14200.0, 9800.0);

  private final List<Verdict> verdicts = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final List<Series> series = new ArrayList<>();
  private final List<Run> runs = new ArrayList<>();
  private final List<Load> loads = new ArrayList<>();
  private String method;
  private String label;
  private List<String> arguments;
  private String testClass = "com.example.SpeedTest";
  private String invocation = "";
  private String machineName;
  private String hostName;
  private String machine = "ryzen-9-5950x-16c-64g-rtx-3090";
  private Instant started = Instant.parse("2026-03-02T10:00:00Z");
  private Setup setup = setup(9222);
  private boolean running;
  private String error;
  private Comparison comparison;
  private SweepRecord sweep;
  private double clock = 4;
  private Work work;

  /** A receipt of com.example.SpeedTest#method with nothing measured yet. */
  public ReceiptBuilder(String method) {
    this.method = method;
  }

  public ReceiptBuilder method(String name) {
    method = name;
    return this;
  }

  public ReceiptBuilder inClass(String name) {
    testClass = name;
    return this;
  }

  public ReceiptBuilder series(Series more) {
    series.add(more);
    return this;
  }

  public ReceiptBuilder label(String text) {
    label = text;
    return this;
  }

  public ReceiptBuilder machine(String kind) {
    machine = kind;
    return this;
  }

  public ReceiptBuilder host(String host, String givenName) {
    hostName = host;
    machineName = givenName;
    return this;
  }

  public ReceiptBuilder invocation(int number, String... values) {
    arguments = values.length == 0 ? null : List.of(values);
    invocation = String.valueOf(number);
    return this;
  }

  public ReceiptBuilder work(Work sent) {
    work = sent;
    return this;
  }

  public ReceiptBuilder started(Instant time) {
    started = time;
    return this;
  }

  public ReceiptBuilder serverBuild(int number) {
    return setup(setup(number));
  }

  public ReceiptBuilder withoutSetup() {
    return setup(null);
  }

  /** As a test leaves it that is still running, or was killed. */
  public ReceiptBuilder unfinished() {
    running = true;
    return this;
  }

  public ReceiptBuilder error(String message) {
    error = message;
    return this;
  }

  public ReceiptBuilder warning(String text) {
    warnings.add(text);
    return this;
  }

  public ReceiptBuilder verdict(Verdict verdict) {
    verdicts.add(verdict);
    return this;
  }

  public ReceiptBuilder comparison(Comparison paired) {
    comparison = paired;
    return this;
  }

  public ReceiptBuilder sweep(SweepRecord search) {
    sweep = search;
    return this;
  }

  /** Adds one verified run for each rate, and the decode, prefill and TTFT series. */
  public ReceiptBuilder decode(int context, Double... rates) {
    for (int i = 0; i < rates.length; i++) {
      addRun(context, i + 1, rates[i], Numbers.fixed(rates[i], 2));
    }
    List<Run> added = runs.subList(runs.size() - rates.length, runs.size());
    addSeries(Metric.DECODE, context, 1, List.of(rates));
    addSeries(Metric.PREFILL, context, 1, added.stream().map(Run::prefillTokS).toList());
    addSeries(Metric.TTFT_MS, context, 1, added.stream().map(Run::ttftMs).toList());
    return this;
  }

  public ReceiptBuilder withheld(int context, String why) {
    addRun(context, 1, null, why);
    series.add(Series.withheld(new Cell(Metric.DECODE, context, 1), why));
    return this;
  }

  /** Adds a window of 30 seconds; {@code rate} sums all streams. */
  public ReceiptBuilder load(int context, int streams, double rate, double ttftMs) {
    double tpotMs = 1000 * streams / rate;
    Map<String, Double> ttft = new TreeMap<>(Map.of("50", ttftMs, "90", ttftMs * 1.5));
    Map<String, Double> tpot = new TreeMap<>(Map.of("50", tpotMs, "90", tpotMs * 1.25));
    loads.add(
        new Load(
            context,
            streams,
            30,
            Math.round(rate * 30),
            rate,
            rate / streams,
            1500.0,
            streams,
            false,
            false,
            60,
            0,
            null,
            null,
            "token ids",
            ttft,
            tpot,
            tpot,
            USAGE,
            null));
    addSeries(Metric.AGGREGATE_DECODE, context, streams, List.of(rate));
    addSeries(Metric.DECODE, context, streams, List.of(rate / streams));
    series.add(Series.summarized(new Cell(Metric.TTFT_MS, context, streams), 60, ttft));
    return this;
  }

  public TestReceipt build() {
    String test = testClass + "#" + method;
    Instant ended = started.plusSeconds((long) clock + 1);
    Outcome worst =
        verdicts.stream().map(Verdict::outcome).max(Comparator.naturalOrder()).orElse(Outcome.PASS);
    return new TestReceipt(
        TestReceipt.SCHEMA_VERSION,
        "tokenband-receipt",
        label == null ? "SpeedTest." + method : label,
        "SpeedTest-" + method.replaceAll("[^A-Za-z0-9]", "_") + invocation,
        test,
        invocation,
        "mvn test -Dtest='" + test + "'",
        running ? null : error != null ? Outcome.ERROR : worst,
        error,
        running ? "running" : "done",
        running ? "measure" : "done",
        running
            ? null
            : new TestReceipt.EndStatus(
                "done", runs.size(), (double) ended.getEpochSecond(), ended.toString()),
        started.toString(),
        ended.toString(),
        List.copyOf(verdicts),
        List.copyOf(warnings),
        null,
        null,
        null,
        setup == null ? null : "HYBRID",
        List.of("NETNS", "CGROUP"),
        Map.of(),
        "ok",
        "ok",
        setup == null ? List.of() : setup.flags(),
        4242L,
        running ? null : 0,
        3.4,
        new Machine(
            machine,
            "Linux 6.8",
            "AMD Ryzen 9 5950X",
            16,
            List.of("AVX", "AVX2", "FMA"),
            64L << 20,
            65536,
            List.of("NVIDIA GeForce RTX 3090"),
            0.2),
        machineName,
        hostName,
        setup,
        List.copyOf(series),
        List.copyOf(runs),
        List.copyOf(loads),
        comparison,
        sweep,
        arguments == null ? null : "[" + invocation + "] " + String.join(", ", arguments),
        arguments,
        work,
        null,
        null);
  }

  public ReceiptBuilder setup(Setup server) {
    setup = server;
    return this;
  }

  /** A CUDA build of that number, with experts on the CPU. */
  public static Setup setup(int build) {
    Map<String, List<String>> proof = new LinkedHashMap<>();
    proof.put(
        "build", List.of("build: " + build + " (9a532ae4b) with GNU 13.3.0 for Linux x86_64"));
    proof.put("arch", List.of("system_info: n_threads = 8 | CUDA : ARCHS = 860 | CPU : AVX2 = 1"));
    proof.put("placement", List.of("load_tensors: offloaded 49/49 layers to GPU"));
    ServerFacts facts =
        new ServerFacts(
            build,
            "CUDA",
            List.of(860),
            List.of("AVX", "AVX2", "FMA"),
            49,
            49,
            Placement.HYBRID,
            9800.0,
            null,
            "none",
            null,
            true,
            "f16",
            "f16",
            8,
            33024,
            true,
            null,
            List.of(),
            proof,
            null);
    return new Setup(
        null,
        new Setup.Build(
            "/opt/llama/llama-server",
            "release " + build,
            String.valueOf(build),
            Hashes.sha256("server " + build),
            Map.of("libllama.so", Hashes.sha256("library " + build)),
            String.valueOf(build)),
        new Setup.Model(
            "moe-30b-q4.gguf",
            "/models/moe-30b-q4.gguf",
            18L << 30,
            "qwen3moe",
            Hashes.sha256("m")),
        List.of("-ngl", "99", "--n-cpu-moe", "34"),
        Words.split("/opt/llama/llama-server -m /models/moe-30b-q4.gguf -ngl 99 --n-cpu-moe 34"),
        Map.of(),
        facts,
        false,
        List.of("identity", "count", "clock"));
  }

  private void addSeries(Metric metric, int context, int streams, List<Double> samples) {
    series.add(Series.of(new Cell(metric, context, streams), samples));
  }

  private void addRun(int context, int repeat, Double rate, String text) {
    boolean ok = rate != null;
    double prefillS = context / (ok ? rate * 30 : 1300);
    double decodeS = (TOKENS - 1) / (ok ? rate : 44);
    runs.add(
        new Run(
            runs.size() + 1,
            repeat,
            "decode",
            context % 1024 == 0 ? context / 1024 + "K" : String.valueOf(context),
            context,
            context,
            Hashes.sha256("prompt " + runs.size()),
            "ok",
            ok ? "ok" : "withheld",
            text,
            rate,
            ok ? context / prefillS : null,
            ok ? prefillS * 1000 : null,
            ok ? TOKENS : 97,
            ok ? TOKENS : 97,
            "tokenize",
            prefillS * 1000,
            decodeS * 1000,
            null,
            null,
            clock,
            clock + prefillS,
            clock + prefillS + decodeS,
            USAGE,
            null,
            null));
    clock += prefillS + decodeS + 0.2;
  }
}
