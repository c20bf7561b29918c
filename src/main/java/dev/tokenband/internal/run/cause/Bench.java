package dev.tokenband.internal.run.cause;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.core.judge.ChangeText;
import dev.tokenband.internal.core.judge.VoidException;
import dev.tokenband.internal.core.result.CauseRecord;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.stats.Estimate;
import dev.tokenband.internal.core.stats.Levels;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.run.compare.ComparisonRun;
import dev.tokenband.internal.run.compare.Side;
import dev.tokenband.internal.run.compare.StartJournal;
import dev.tokenband.internal.run.compare.Symptom;
import dev.tokenband.internal.server.launch.ServerLauncher;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Starts the set-ups that a search asks for, and remembers what they gave. The search depends on
 * nothing else, so one that was killed goes on by being given the stored starts again.
 */
final class Bench {
  static final String FILE_NAME = "cause-starts.jsonl";

  private final CheckContext test;
  private final Symptom symptom;
  private final BuildLine line;
  private final int budgetSeconds;
  private final long began = System.nanoTime();
  private final StartJournal<Start> journal;
  private final List<Start> stored;
  private final Levels<Variant> levels = new Levels<>();
  private final Map<Variant, List<Symptom.Reading>> readings = new HashMap<>();
  private final Map<Variant, String> skipped = new HashMap<>();
  private int replayed;
  private boolean live;
  private String lastBuild = "";

  /**
   * @param plan a hash, like {@code content}, which changes when a binary is built again
   * @param afterABreak whether the machine may have changed its speed since the start before
   */
  record Start(
      String plan,
      String content,
      boolean afterABreak,
      Symptom.@Nullable Reading reading,
      String whyNone) {}

  Bench(CheckContext test, ComparisonRun run, Symptom symptom, BuildLine line) {
    this.test = test;
    this.symptom = symptom;
    this.line = line;
    budgetSeconds = run.plan().budgetSeconds();
    journal =
        new StartJournal<>(
            test.plan().file(FILE_NAME),
            run.identity() + symptom.subject() + symptom.loss(),
            Start.class);
    stored = new ArrayList<>(journal.read());
    // Failures just before the end may have been the network's, or the kill's own doing.
    while (!stored.isEmpty() && stored.get(stored.size() - 1).reading == null) {
      stored.remove(stored.size() - 1);
    }
  }

  /** Takes over the comparison's starts of its two sides. */
  void seed(Variant good, Variant bad) {
    symptom.startsOf(Side.REFERENCE).forEach(reading -> add(good, reading));
    symptom.startsOf(Side.CANDIDATE).forEach(reading -> add(bad, reading));
    if (!symptom.repeatsTheComparison()) {
      levels.outdate();
    }
  }

  Levels<Variant> levels() {
    return levels;
  }

  /** Returns false if it gave no figure. */
  boolean start(Variant variant) {
    Start start = replay(variant).orElseGet(() -> measure(variant));
    if (start.afterABreak) {
      levels.outdate();
    }
    if (start.reading == null) {
      skipped.put(variant, start.whyNone);
    } else {
      add(variant, start.reading);
    }
    return start.reading != null;
  }

  private void add(Variant variant, Symptom.Reading reading) {
    levels.add(variant, reading.cost());
    readings.computeIfAbsent(variant, key -> new ArrayList<>()).add(reading);
  }

  private Optional<Start> replay(Variant variant) {
    if (live || replayed == stored.size()) {
      return Optional.empty();
    }
    Start next = stored.get(replayed);
    try {
      if (!next.plan.equals(hash(variant.plan()))
          || (next.reading != null && !next.content.equals(content(variant)))) {
        return Optional.empty();
      }
    } catch (TokenbandException gone) {
      return Optional.empty();
    }
    replayed++;
    return Optional.of(next);
  }

  private Start measure(Variant variant) {
    boolean afterABreak = !live && replayed > 0;
    if (live && budgetSeconds > 0 && Numbers.secondsSince(began) > budgetSeconds) {
      throw new VoidException("Its budget of " + Numbers.duration(budgetSeconds) + " is spent.");
    }
    if (!live) {
      goLive();
    }
    Start start;
    try {
      String content = content(variant);
      dropContextsOfOtherBuilds(variant);
      start =
          new Start(hash(variant.plan()), content, afterABreak, symptom.read(variant.plan()), "");
    } catch (TokenbandException e) {
      if (e instanceof VoidException || Thread.currentThread().isInterrupted()) {
        throw e;
      }
      String why =
          test.plan().secrets().mask(String.valueOf(e.getMessage())).lines().findFirst().orElse("");
      start = new Start(hash(variant.plan()), "", afterABreak, null, why);
    }
    journal.append(List.of(start));
    Progress news = test.progress();
    Consumer<String> tell = start.reading() == null ? news::say : news::status;
    tell.accept(
        TextTable.oneLine(
            (variant.build() + " " + variant.change()).strip() + ": " + inWords(start)));
    return start;
  }

  /** Stored starts that the search has not asked for again are of no more use. */
  private void goLive() {
    live = true;
    journal.delete();
    if (replayed > 0) {
      journal.append(stored.subList(0, replayed));
      test.progress()
          .say(
              "The search goes on from %s. Delete %s to start over."
                  .formatted(
                      Numbers.count(replayed, "start"),
                      UserPaths.shown(test.plan().identity().folder())));
    }
  }

  /** Each set-up saves a context of its own, which can take gigabytes. */
  private void dropContextsOfOtherBuilds(Variant variant) {
    if (!readings.containsKey(variant) && !variant.build().equals(lastBuild)) {
      test.servers().deleteSavedContexts();
    }
    lastBuild = variant.build();
  }

  /** It downloads what is missing, while no server is up. */
  private String content(Variant variant) {
    return hash(launcher(variant).fingerprint());
  }

  ServerLauncher launcher(Variant variant) {
    line.fetch().accept(variant.build(), test.progress());
    return test.servers().prepareRespelled(variant.plan(), test.plan().workload());
  }

  private static String hash(Object value) {
    return Hashes.sha256(value.toString());
  }

  private String inWords(Start start) {
    Symptom.Reading reading = start.reading;
    if (reading == null) {
      return "skipped. " + start.whyNone;
    }
    return symptom
        .metric()
        .map(metric -> ChangeText.of(metric, Estimate.slowdown(metric, reading.cost()), 1))
        .orElse((reading.cost() > 0 ? "fails on " : "passes on ") + symptom.subject());
  }

  /** Starts it if that is the only way to know. */
  Setup setupOf(Variant variant) {
    if (!readings.containsKey(variant) && !start(variant)) {
      throw new VoidException(
          variant.build() + " gave no figure this time. " + skipped.get(variant));
    }
    return requireNonNull(readings.get(variant)).get(0).setup();
  }

  /** Those of the line's builds that were tried. */
  List<CauseRecord.Build> builds() {
    List<CauseRecord.Build> tried = new ArrayList<>();
    for (int place = 0; place < line.builds().size(); place++) {
      Variant build = line.builds().get(place);
      if (readings.containsKey(build)
          || skipped.containsKey(build)
          || place == 0
          || place == line.builds().size() - 1) {
        tried.add(
            new CauseRecord.Build(
                test.plan().secrets().mask(build.build()),
                place,
                readings.getOrDefault(build, List.of()).stream()
                    .map(reading -> symptom.figure(reading.cost()))
                    .toList(),
                skipped.get(build)));
      }
    }
    return tried;
  }

  void forgetStarts() {
    journal.delete();
  }
}
