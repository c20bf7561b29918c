package dev.tokenband.internal.run.compare;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Decoding behind a cached prompt, in the shortest bursts that measure what a long run does. */
final class DecodeDrill implements Drill {
  private static final int FIRST_SERIAL = 10_000;
  private static final int FIRST_BURST_SERIAL = 100_000;
  // Saved contexts stop short of the prompt's end. Hybrid models abort if asked for exactly what
  // was restored, and take their checkpoint while they evaluate the rest.
  private static final int UNSAVED_TAIL = 8;
  private static final int SHORTEST_SAVED = 64;
  private static final int PROBE_ATTEMPTS = 5;

  /** How long one prompt serves. Later constants cost more prefills. */
  private enum PromptLife {
    /** Filled once, then restored at each start. */
    COMPARISON,
    /** Drafts succeed by the text, and a saved context lacks the draft model's state. */
    START,
    /** N-gram drafting would learn a repeated answer by heart; or the server has no cache. */
    BURST
  }

  private final Cell cell;
  private final ComparisonSetup contest;
  private final ComparisonNotes notes;
  private final Map<ComparedServer, Prompt> prompts = new HashMap<>();
  private final Map<ComparedServer, Burst> probes = new HashMap<>();
  private PromptLife life = PromptLife.COMPARISON;
  private int tokens;

  DecodeDrill(int context, ComparisonSetup contest, ComparisonNotes notes) {
    this.cell = new Cell(Metric.DECODE, context, 1);
    this.contest = contest;
    this.notes = notes;
    tokens = contest.workload().tokens();
  }

  @Override
  public List<Cell> cells() {
    return List.of(cell);
  }

  @Override
  public void prepare(ComparedServer side, int start) {
    noticeSpeculation(side);
    if (life != PromptLife.COMPARISON || !prompts.containsKey(side)) {
      int serial = FIRST_SERIAL + (life == PromptLife.COMPARISON ? 0 : start);
      prompts.put(side, side.client().prompt(cell.context(), serial));
    }
    Prompt prompt = requireNonNull(prompts.get(side));
    boolean restored = life == PromptLife.COMPARISON && restoreOrSave(side, prompt);
    boolean probed = probes.containsKey(side);
    side.send(new Request(prompt, probed ? tokens : 2, restored));
    if (!probed) {
      probe(side, prompt);
    }
  }

  private void noticeSpeculation(ComparedServer side) {
    if (requireNonNullElse(side.setup().facts().draftType(), "").contains("ngram")) {
      life = PromptLife.BURST;
    } else if (side.maySpeculate() && life == PromptLife.COMPARISON) {
      life = PromptLife.START;
    }
  }

  /** Returns whether the server now holds all of the prompt but its tail. */
  private static boolean restoreOrSave(ComparedServer side, Prompt prompt) {
    int length = prompt.ids().size() - UNSAVED_TAIL;
    if (length < SHORTEST_SAVED) {
      return false;
    }
    Prompt stem = Prompt.ofIds(prompt.ids().subList(0, length));
    if (!side.client().restoreContext(stem)) {
      side.send(new Request(stem, 1, false));
      side.client().saveContext(stem);
    }
    return true;
  }

  /** One whole run: long enough to check the server's clock, size the bursts and compare text. */
  private void probe(ComparedServer side, Prompt prompt) {
    Request ask = new Request(prompt, contest.workload().tokens(), true);
    Burst probe = side.burst(ask);
    if (probe.checked().identityDoubt() != null) {
      notes.warn(
          "Each burst fills the context anew, because on "
              + side.name()
              + " "
              + probe.checked().identityDoubt()
              + ".");
      life = PromptLife.BURST;
      ask = new Request(prompt, ask.tokens(), false);
      probe = side.burst(ask);
    }
    for (int attempt = 1;
        !Unverified.accept(probe, side, cell, attempt < PROBE_ATTEMPTS);
        attempt++) {
      probe = side.burst(ask);
    }
    if (contest.workload().requestFields().path("temperature").asDouble(0) == 0) {
      for (Burst earlier : probes.values()) {
        notes.compareOutputs(earlier, probe, side.client());
      }
    }
    probes.put(side, probe);
    noticeSpeculation(side);
  }

  @Override
  public void shorten(ComparedServer one, ComparedServer other) {
    if (contest.style() == ComparisonSetup.Style.FINEST) {
      tokens = Math.max(tokensFor(one), tokensFor(other));
    }
  }

  private int tokensFor(ComparedServer side) {
    return BurstLength.of(side, requireNonNull(probes.get(side)));
  }

  @Override
  public Request ask(ComparedServer side, int pair) {
    return life == PromptLife.BURST
        ? new Request(
            side.client().prompt(cell.context(), FIRST_BURST_SERIAL + pair), tokens, false)
        : new Request(requireNonNull(prompts.get(side)), tokens, true);
  }
}
