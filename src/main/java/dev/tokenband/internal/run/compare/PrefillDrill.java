package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.server.client.Request;
import java.util.List;

/** Whole prefills, each of a prompt that the server has never seen. */
final class PrefillDrill implements Drill {
  private static final int FIRST_SERIAL = 1_000_000;
  // One batch has the shape of all the others.
  private static final int WARM_UP_TOKENS = 512;
  private static final int OUTPUT_TOKENS = 2;

  private final List<Cell> cells;
  private final int context;
  private int serial;

  PrefillDrill(List<Cell> cells) {
    this.cells = cells;
    context = cells.get(0).context();
    // A longer prompt of the same serial would start with this one.
    serial = FIRST_SERIAL + Math.floorMod(context * 7919, FIRST_SERIAL);
  }

  @Override
  public List<Cell> cells() {
    return cells;
  }

  @Override
  public void prepare(ComparedServer side, int start) {
    side.send(fresh(side, Math.min(context, WARM_UP_TOKENS)));
  }

  @Override
  public Request ask(ComparedServer side, int pair) {
    return fresh(side, context);
  }

  /** Even the two sides get different prompts, since they may be one attached server. */
  private Request fresh(ComparedServer side, int tokens) {
    return new Request(side.client().prompt(tokens, serial++), OUTPUT_TOKENS, false);
  }
}
