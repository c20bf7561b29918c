package dev.tokenband.benchmarks;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Samples;
import dev.tokenband.internal.support.TextTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.statistics.descriptive.Mean;
import org.apache.commons.statistics.descriptive.StandardDeviation;

/**
 * The trials so far, on disk, so that a benchmark that was stopped goes on where it was, unless the
 * code has changed.
 */
final class Logbook {
  private static final Path FILE = Setting.FOLDER.resolve("trials.jsonl");
  private static final long BEGAN = System.nanoTime();

  private final List<Trial> trials = new ArrayList<>();
  private int trialsLeft = Integer.getInteger("benchmark.trials", Integer.MAX_VALUE);

  Logbook() {
    Path stamp = Setting.FOLDER.resolve("code.sha256");
    try {
      String code = hashOfTheCode();
      if (!KernelFiles.read(stamp).equals(code)) {
        Disk.deleteTree(Setting.FOLDER);
        Disk.replace(stamp, code);
      }
      for (String line : Files.exists(FILE) ? Files.readAllLines(FILE) : List.<String>of()) {
        trials.add(Json.MAPPER.readValue(line, Trial.class));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot resume from " + FILE + ". Delete it to start afresh.", e);
    }
  }

  /** Of the sources, so that it also sees changes that are not committed. */
  private static String hashOfTheCode() throws IOException {
    StringBuilder hashes = new StringBuilder();
    for (String folder : List.of("src/main", "benchmarks", "zoo", "pom.xml")) {
      try (Stream<Path> files = Files.walk(Path.of(folder))) {
        files.filter(Files::isRegularFile).sorted().map(Hashes::sha256).forEach(hashes::append);
      }
    }
    return Hashes.sha256(hashes.toString());
  }

  List<Trial> of(String series) {
    return trials.stream().filter(trial -> trial.series().equals(series)).toList();
  }

  /** Takes one more trial if the series has fewer than that. Aborts the part at a limit. */
  void reach(String series, int count, Function<String, Trial> take) {
    if (of(series).size() >= count) {
      return;
    }
    double minutes = Double.parseDouble(System.getProperty("benchmark.minutes", "Infinity"));
    assumeTrue(
        Numbers.secondsSince(BEGAN) < 60 * minutes,
        "The time limit is reached. Run it again to go on.");
    assumeTrue(trialsLeft-- > 0, "The limit on trials is reached. Run it again to go on.");
    trials.add(take.apply(series));
    Disk.replace(FILE, trials.stream().map(trial -> Json.line(trial) + "\n").collect(joining()));
  }

  long count(String series, Outcome outcome) {
    return of(series).stream().filter(trial -> trial.outcome() == outcome).count();
  }

  double medianSeconds(String... series) {
    return Samples.median(
        Arrays.stream(series).flatMap(name -> of(name).stream()).map(Trial::seconds).toList());
  }

  double mean(String series) {
    return Mean.of(slowdowns(series)).getAsDouble();
  }

  double spread(String series) {
    return StandardDeviation.of(slowdowns(series)).getAsDouble();
  }

  private double[] slowdowns(String series) {
    return of(series).stream()
        .map(Trial::slowdown)
        .filter(Objects::nonNull)
        .mapToDouble(x -> x)
        .toArray();
  }

  String table() {
    TextTable table =
        new TextTable()
            .row(
                "series",
                "trials",
                "pass",
                "regression",
                "void",
                "mean slowdown",
                "spread",
                "median time",
                "median starts");
    for (String series : trials.stream().map(Trial::series).distinct().toList()) {
      table.row(
          series,
          String.valueOf(of(series).size()),
          String.valueOf(count(series, Outcome.PASS)),
          String.valueOf(count(series, Outcome.REGRESSION)),
          String.valueOf(count(series, Outcome.VOID)),
          slowdowns(series).length < 1 ? "" : Numbers.percent(mean(series), 2),
          slowdowns(series).length < 2 ? "" : Numbers.percent(spread(series), 2),
          Numbers.fixed(medianSeconds(series), 1) + " s",
          Numbers.plain(
              Samples.median(of(series).stream().map(trial -> (double) trial.starts()).toList())));
    }
    return table.render("");
  }
}
