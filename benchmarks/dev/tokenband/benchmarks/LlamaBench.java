package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.server.llama.install.ServerBinary;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.testing.RealServer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The usual way to compare two builds: llama-bench on one, then on the other. */
final class LlamaBench {
  private static final int TOKENS = 32;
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

  private double rate(int repetitions) {
    ServerBinary binary = RealServer.binary();
    Map<String, String> env = new HashMap<>(System.getenv());
    env.putAll(binary.env());
    Programs.Result result =
        Programs.run(
            Stream.of(
                    "taskset",
                    "-c",
                    setting.cpus(),
                    binary.sibling("llama-bench").orElseThrow(),
                    "-m",
                    RealServer.model(model),
                    "-t",
                    setting.threads(),
                    "-fa",
                    1,
                    "-p",
                    0,
                    "-n",
                    TOKENS,
                    "-d",
                    Setting.CONTEXT,
                    "-r",
                    repetitions,
                    "-o",
                    "jsonl")
                .map(String::valueOf)
                .toList(),
            env,
            Duration.ofMinutes(5));
    Matcher rate = Pattern.compile("\"avg_ts\": ([\\d.]+)").matcher(result.output());
    assertThat(rate.find()).as(result.output()).isTrue();
    return Double.parseDouble(rate.group(1));
  }
}
