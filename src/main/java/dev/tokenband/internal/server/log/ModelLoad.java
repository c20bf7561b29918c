package dev.tokenband.internal.server.log;

import static dev.tokenband.internal.server.log.FoundFacts.either;

import dev.tokenband.Placement;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One load of one model: where its weights went, and the first context made from it. */
final class ModelLoad {
  static final Pattern OFFLOADED = Pattern.compile("offloaded (\\d{1,6})/(\\d{1,6}) layers to GPU");
  private static final Pattern WEIGHTS =
      Pattern.compile("(\\S++) (?:model )?buffer size = *+(\\d{1,12}(?:[.,]\\d{1,6})?) Mi?B");
  private static final Pattern OVERRIDE =
      Pattern.compile(
          "tensor overrides to CPU are used"
              + "|[Tt]ensor (?!\\S*token_embd)\\S++ .*buffer type overridd?en to (?:CPU|\\w+_Host)");
  private static final Pattern SPLITS =
      Pattern.compile(
          "(?:graph |(?:graph \\([^)]{0,60}\\): )?nodes = [\\d /]{1,30}, )splits = (\\d{1,6})"
              + "(?:(?: \\(with bs=\\d+\\),| /) (\\d{1,6}))?");
  private static final Pattern SEQUENCE = Pattern.compile("n_ctx_(?:per_)?seq ++= (\\d{1,9})");
  private static final Pattern EXPERTS = Pattern.compile("n_expert ++= (\\d)");
  private static final Pattern FLASH =
      Pattern.compile(
          "(?:flash_attn ++=|Flash Attention(?:.{1,40}, set to|(?= (?:en|dis)abled))) (\\w+)");
  private static final Pattern CACHE_TYPES =
      Pattern.compile("(?:KV self )?size ++=.*? K \\((\\w+)\\):[^,]{0,40}+, V \\((\\w+)\\)");

  private @Nullable Integer layersOffloaded;
  private @Nullable Integer layersTotal;
  private boolean sawBuffers;
  private double gpuMib;
  private double hostMib;
  private @Nullable String gpuBackend;
  private final Set<String> gpus = new HashSet<>();
  private boolean overridden;
  private boolean dense;
  private boolean hasExperts;
  private @Nullable Integer contextPerSequence;
  private int promptSplits;
  private int decodeSplits;
  private @Nullable Boolean flashAttention;
  private @Nullable String keyCacheType;
  private @Nullable String valueCacheType;
  private final QuotedLines proof = new QuotedLines();

  /** Whether the line belongs to a load after this one. */
  boolean endsBefore(LogLine line) {
    return line.startsWith("loaded meta data")
        || (line.startsWith("loading model tensors") && sawBuffers)
        || (layersTotal != null && line.match(OFFLOADED) != null);
  }

  /** False for the dry runs of --fit, which allocate nothing. */
  boolean allocated() {
    return gpuMib + hostMib > 0;
  }

  boolean isDryRun() {
    return sawBuffers && !allocated();
  }

  void accept(LogLine line) {
    MatchResult match;
    if ((match = line.match(OFFLOADED)) != null) {
      layersOffloaded = Integer.valueOf(match.group(1));
      layersTotal = Integer.valueOf(match.group(2));
      proof.add(line);
    } else if (line.source().endsWith("tensors") && (match = line.match(WEIGHTS)) != null) {
      addBuffer(match.group(1), Double.parseDouble(match.group(2).replace(',', '.')));
      proof.add(line);
    } else if (!overridden && line.match(OVERRIDE) != null) {
      overridden = true;
      proof.add(line);
    } else if ((match = line.match(EXPERTS)) != null) {
      dense = match.group(1).equals("0");
      hasExperts = !dense;
    } else if (decodeSplits == 0) {
      acceptContext(line);
    }
  }

  /** The graph is a context's last line. Later contexts serve a draft head or a vision model. */
  private void acceptContext(LogLine line) {
    MatchResult match;
    if ((match = line.match(SPLITS)) != null) {
      promptSplits = Integer.parseInt(match.group(1));
      decodeSplits = match.group(2) == null ? promptSplits : Integer.parseInt(match.group(2));
      if (graphLeavesGpus()) {
        proof.add(line);
      }
    } else if ((match = line.match(FLASH)) != null) {
      flashAttention = switchState(match.group(1));
    } else if ((match = line.match(SEQUENCE)) != null) {
      contextPerSequence = Integer.valueOf(match.group(1));
    } else if (keyCacheType == null && (match = line.match(CACHE_TYPES)) != null) {
      keyCacheType = match.group(1);
      valueCacheType = match.group(2);
    }
  }

  /** Null for auto, and for any word that we do not know. */
  static @Nullable Boolean switchState(String word) {
    return switch (word.toLowerCase(Locale.ROOT)) {
      case "1", "true", "enabled" -> true;
      case "0", "false", "disabled" -> false;
      default -> null;
    };
  }

  private void addBuffer(String name, double mib) {
    sawBuffers = true;
    String backend = DeviceLines.backendOfBuffer(name);
    if (backend == null) {
      hostMib += mib;
    } else {
      gpuMib += mib;
      gpuBackend = gpuBackend == null ? backend : gpuBackend;
      gpus.add(name.replaceFirst("_.*|-REPACK$", ""));
    }
  }

  /**
   * At full offload the graph has one part for the embeddings, on the CPU, and one for each GPU.
   */
  private boolean graphLeavesGpus() {
    return !gpus.isEmpty() && decodeSplits > gpus.size() + 1;
  }

  /**
   * "offloaded 25/25" counts layers alone, and stays the same when their experts are on the CPU.
   */
  @Nullable Placement placement(boolean fitOverflows, List<String> flags) {
    if (sawBuffers && gpuMib == 0) {
      return Placement.CPU;
    }
    if (layersOffloaded == null || layersTotal == null) {
      return null;
    }
    if (layersOffloaded == 0 && !sawBuffers) {
      return Placement.CPU;
    }
    if (layersOffloaded < layersTotal || overridden || fitOverflows) {
      return Placement.HYBRID;
    }
    boolean asked = OffloadFlags.keepWeightsOnCpu(flags, !dense);
    if (decodeSplits == 0 && !asked && (hasExperts || (!dense && hostMib > gpuMib))) {
      // Only the graph would show experts on the CPU, and its line is missing or spelled anew.
      return null;
    }
    // An operation that the GPU lacks splits the graph too, but alike for prompts and decoding.
    boolean hybrid =
        decodeSplits == 0
            ? asked
            : graphLeavesGpus() && (asked || promptSplits > decodeSplits || hostMib > gpuMib);
    return hybrid ? Placement.HYBRID : sawBuffers ? Placement.GPU : null;
  }

  @Nullable Double gpuMib() {
    return sawBuffers ? Math.round(gpuMib * 100) / 100.0 : null;
  }

  @Nullable String gpuBackend() {
    return gpuBackend;
  }

  void report(FoundFacts found) {
    found.layersOffloaded = layersOffloaded;
    found.layersTotal = layersTotal;
    found.flashAttention = either(flashAttention, found.flashAttention);
    found.keyCacheType = either(keyCacheType, found.keyCacheType);
    found.valueCacheType = either(valueCacheType, found.valueCacheType);
    found.contextPerSlot = either(contextPerSequence, found.contextPerSlot);
    found.prove("placement", proof);
  }
}
