package dev.tokenband.internal.server.launch;

import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a test needs of a launched llama-server.
 *
 * @param contextFolder where it may save filled contexts, or null
 * @param keepsDefaults whether the server keeps its own prompt cache, fitting and number of slots.
 *     Filler prompts are measured without them, so that no run depends on the one before.
 */
public record ServerNeeds(
    int longestPrompt,
    int tokens,
    int slots,
    @Nullable Path contextFolder,
    boolean keepsDefaults,
    Room room) {
  private static final int SERVER_PADDING = 256;
  private static final int SPARE_TOKENS = 8;

  /**
   * For traffic whose lengths are estimates.
   *
   * @param spareTokens how much more context each slot gets; a server that has less is not refused
   * @param longest the longest request in words, such as "Turn 4 of the conversation"
   * @param fix how to shorten it, as the start of a sentence
   * @param depth for traffic that adapts to the server, the prompt that it would like to send; else
   *     0
   */
  public record Room(int spareTokens, String longest, String fix, int depth) {
    public Room(int spareTokens, String longest, String fix) {
      this(spareTokens, longest, fix, 0);
    }

    public static final Room NONE = new Room(0, "", "");
  }

  /** For filler prompts. */
  public ServerNeeds(int longestPrompt, int tokens, int slots, @Nullable Path contextFolder) {
    this(longestPrompt, tokens, slots, contextFolder, false, Room.NONE);
  }

  /** Whether one server can meet both, if it is large enough. */
  public boolean differsOnlyInSize(ServerNeeds other) {
    return other.withSizeOf(this, slots).equals(this) && picksItsSlots() == other.picksItsSlots();
  }

  /** Whether the number of slots is left to the server, which then has more than one. */
  public boolean picksItsSlots() {
    return keepsDefaults && slots == 1;
  }

  /** The longer of both requests, in the larger number of slots. */
  public ServerNeeds covering(ServerNeeds other) {
    return withSizeOf(
        other.cellsPerSlot() > cellsPerSlot() ? other : this, Math.max(slots, other.slots));
  }

  private ServerNeeds withSizeOf(ServerNeeds sized, int slotCount) {
    return new ServerNeeds(
        sized.longestPrompt, sized.tokens, slotCount, contextFolder, keepsDefaults, sized.room);
  }

  private long cellsPerSlot() {
    return (long) longestPrompt + tokens + SPARE_TOKENS + room.spareTokens();
  }

  /** The value for -c. Without a unified cache, each slot gets an equal share of it. */
  public long contextSize(int slotsInUse) {
    return padded(cellsPerSlot()) * slotsInUse;
  }

  /**
   * For slots that do not share their cells. Traffic that adapts gets its depth as far as the
   * model's context, which the server would take by itself, divides among them.
   */
  public long contextSize(int slotsInUse, long modelContext) {
    if (!adapts()) {
      return contextSize(slotsInUse);
    }
    long wished = Math.min(room.depth(), modelContext / slotsInUse) + tokens + SPARE_TOKENS;
    return Math.min(modelContext, padded(Math.max(cellsPerSlot(), wished))) * slotsInUse;
  }

  public boolean adapts() {
    return room.depth() > 0;
  }

  private static long padded(long cells) {
    return (cells + SERVER_PADDING - 1) / SERVER_PADDING * SERVER_PADDING;
  }

  /** The server stops early unless one cell stays free after the last token that it generates. */
  public void requireFit(long cellsPerSlot, String limitedBy, String otherFix) {
    long largest = tokens == 0 ? cellsPerSlot : cellsPerSlot - tokens - 1;
    if (longestPrompt <= largest) {
      return;
    }
    String limit =
        "does not fit: %s allows %s tokens a request.".formatted(limitedBy, cellsPerSlot);
    if (!room.longest().isEmpty()) {
      throw new TokenbandException(
          "%s needs at least %s tokens with its answer, and %s %s, or %s."
              .formatted(room.longest(), longestPrompt + tokens + 1, limit, room.fix(), otherFix));
    }
    String fix =
        largest > 1
            ? "The largest context that fits is " + largest + ". Lower @Context"
            : "Lower @Workload tokens";
    throw new TokenbandException(
        "A context of %s with %s output tokens %s %s, or %s."
            .formatted(longestPrompt, tokens, limit, fix, otherFix));
  }
}
