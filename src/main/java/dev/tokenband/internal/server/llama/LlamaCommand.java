package dev.tokenband.internal.server.llama;

import dev.tokenband.internal.core.plan.EmbeddingPlan;
import dev.tokenband.internal.server.launch.ServerNeeds;
import dev.tokenband.internal.support.Disk;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** The user's flags, plus what the measurement needs wherever the user has not chosen. */
final class LlamaCommand {
  // What llama-server chooses when it is not told. Older builds choose one.
  private static final int SERVERS_OWN_SLOTS = 4;

  private static final int SERVERS_OWN_UBATCH = 512;
  private static final int SERVERS_OWN_BATCH = 2048;

  private final Flags flags;
  private final List<String> words = new ArrayList<>();

  LlamaCommand(Flags flags) {
    this.flags = flags;
  }

  static int slots(Flags flags, ServerNeeds needs) {
    return flags.positive("--parallel").orElse(needs.slots());
  }

  /** In ik_llama.cpp, --fit is a bare switch that turns fitting on. */
  static boolean fitsUnlessToldNotTo(Flags flags) {
    return !flags.has("--fit")
        && flags.table().find("--fit").filter(FlagTable.Flag::takesValue).isPresent();
  }

  /** Adds a flag, unless this build lacks it or the user gave it. */
  void offer(String flag, Object... values) {
    if (flags.table().has(flag) && !flags.has(flag)) {
      words.add(flag);
      Arrays.stream(values).map(String::valueOf).forEach(words::add);
    }
  }

  /** {@code modelContext} is empty where it is not known. */
  void offerMeasurementFlags(ServerNeeds needs, OptionalInt modelContext) {
    offerSlots(needs, modelContext.orElse(Integer.MAX_VALUE));
    if (!needs.keepsDefaults()) {
      if (fitsUnlessToldNotTo(flags) && !flags.has("--fit-target") && !flags.has("--fit-ctx")) {
        offer("--fit", "off");
      }
      offer("--cache-ram", 0);
    }
    if (!flags.has("--no-slots")) {
      offer("--slots");
    }
    if (flags.table().hasTraceLevel() && !flags.has("--verbose")) {
      offer("-lv", 4);
    }
    Path contextFolder = needs.contextFolder();
    if (contextFolder != null) {
      offer("--slot-save-path", Disk.createFolder(contextFolder) + File.separator);
    }
  }

  void offerEmbeddingFlags(EmbeddingPlan embeddings, ServerNeeds needs) {
    offer(embeddings.rerank() ? "--reranking" : "--embeddings");
    // The server refuses an input that does not fit in one physical batch.
    if (needs.longestPrompt() > SERVERS_OWN_UBATCH) {
      offer("--ubatch-size", needs.longestPrompt());
    }
    if (needs.longestPrompt() > SERVERS_OWN_BATCH) {
      offer("--batch-size", needs.longestPrompt());
    }
  }

  private void offerSlots(ServerNeeds needs, long modelContext) {
    boolean ownSlots = needs.picksItsSlots() && !flags.has("--parallel");
    int slots = ownSlots ? SERVERS_OWN_SLOTS : slots(flags, needs);
    if (!ownSlots && !FlagAdvice.sharesOneCache(flags)) {
      offer("--ctx-size", needs.contextSize(slots, modelContext));
    } else if (!needs.adapts() || needs.contextSize(slots) <= modelContext) {
      offer("--ctx-size", needs.contextSize(slots));
    } else if (!flags.table().has("--fit")) {
      // Builds that can fit take the model's context by themselves.
      offer("--ctx-size", modelContext);
    }
    if (!ownSlots) {
      offer("--parallel", needs.slots());
    }
  }

  /** The user's words go last, so that a flag without its value cannot swallow one of ours. */
  List<String> with(List<String> userWords) {
    return Stream.concat(words.stream(), userWords.stream()).toList();
  }
}
