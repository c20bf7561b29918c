package dev.tokenband.internal.measure.metric;

import dev.tokenband.internal.core.result.CacheUse;
import dev.tokenband.internal.core.result.Turn;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The waits and cache hits of chats by turn. Turns past the first hundred are left out. */
final class TurnTally {
  private static final int MOST_TURNS = 100;

  private final Map<Integer, OneTurn> turns = new TreeMap<>();

  private record OneTurn(DoubleSummaryStatistics waits, CacheHitRecorder cache) {}

  void add(RequestRecord record, TimeWindow window) {
    int turn = record.request().turn();
    if (turn > 0 && turn <= MOST_TURNS) {
      OneTurn tally =
          turns.computeIfAbsent(
              turn, key -> new OneTurn(new DoubleSummaryStatistics(), new CacheHitRecorder()));
      tally.waits().accept(record.ttftMs());
      tally.cache().add(record, window);
    }
  }

  List<Turn> turns() {
    List<Turn> all = new ArrayList<>();
    turns.forEach(
        (turn, tally) -> {
          CacheUse use = tally.cache().use();
          all.add(
              new Turn(turn, tally.waits().getAverage(), use.seen() == 0 ? null : use.hitRate()));
        });
    return all;
  }
}
