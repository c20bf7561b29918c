package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.server.llama.install.ServerBinary;
import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.testing.RealServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The usual way to compare two builds: llama-bench on one, then on the other. */
final class LlamaBench {
  private static final int TOKENS = 32;
  private static final Pattern RATE = Pattern.compile("\"avg_ts\": ([\\d.]+)");
  private static final double ALARM = 0.025;

  private final String model;
  private final Setting setting;

  LlamaBench(String model, Setting setting) {
    this.model = model;
    this.setting = setting;
  }

  /** One model against itself, with as many repetitions as take about that long in all. */
  Trial againstItself(String series, double seconds) {
    long began = System.nanoTime();
    double repetitionSeconds = TOKENS / rate(2);
    double setUpSeconds = Numbers.secondsSince(began) - 2 * repetitionSeconds;
    int repetitions =
        (int) Math.max(1, Math.ceil((seconds / 2 - setUpSeconds) / repetitionSeconds));
    began = System.nanoTime();
    double reference = rate(repetitions);
    double slowdown = 1 - rate(repetitions) / reference;
    Outcome outcome = slowdown < ALARM ? Outcome.PASS : Outcome.REGRESSION;
    return new Trial(
        Trial.SCHEMA_VERSION, series, outcome, slowdown, Numbers.secondsSince(began), 1);
  }

  /** The prompt and decode rates of its default tests. Empty if it refuses the server's flags. */
  List<Double> defaultRates(String serverFlags, String... env) {
    String output = run(serverFlags.replace("-fa on", "-fa 1").replace("-fa off", "-fa 0"), env);
    return output.contains("invalid parameter") ? List.of() : rates(output);
  }

  /** Its default test of decoding. */
  double decodeRate(String... env) {
    return rates(run("-p 0", env)).get(0);
  }

  private double rate(int repetitions) {
    String flags = "-fa 1 -p 0 -n %s -d %s -r %s".formatted(TOKENS, Setting.CONTEXT, repetitions);
    return rates(run(flags)).get(0);
  }

  private static List<Double> rates(String output) {
    List<Double> rates =
        RATE.matcher(output).results().map(rate -> Double.valueOf(rate.group(1))).toList();
    assertThat(rates).as(output).isNotEmpty();
    return rates;
  }

  private String run(String flags, String... variables) {
    ServerBinary binary = RealServer.binary();
    Map<String, String> env = new HashMap<>(System.getenv());
    env.putAll(binary.env());
    Stream.of(variables).map(each -> each.split("=", 2)).forEach(each -> env.put(each[0], each[1]));
    List<String> command = new ArrayList<>();
    if (!setting.cpus().isEmpty()) {
      command.addAll(List.of("taskset", "-c", setting.cpus()));
    }
    command.add(binary.sibling("llama-bench").orElseThrow().toString());
    command.addAll(List.of("-m", RealServer.model(model).toString()));
    command.addAll(KernelFiles.words("-o jsonl -t " + setting.threads() + " " + flags));
    return Programs.run(command, env, Duration.ofMinutes(5)).output();
  }
}
