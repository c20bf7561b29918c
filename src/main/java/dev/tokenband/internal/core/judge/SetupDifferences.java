package dev.tokenband.internal.core.judge;

import static java.util.stream.Collectors.joining;

import dev.tokenband.Placement;
import dev.tokenband.internal.core.result.CacheUse;
import dev.tokenband.internal.core.result.EngineFacts;
import dev.tokenband.internal.core.result.Machine;
import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists what differs between two set-ups, the likeliest cause of a change in speed first. */
public final class SetupDifferences {
  private static final double ACCEPTANCE_STEP = 0.02;
  private static final double HIT_RATE_STEP = 0.02;
  private static final double LOAD_STEP = 0.5;

  /**
   * One of the two. Null is what is not known.
   *
   * @param acceptance the share of drafted tokens that was accepted
   */
  public record Side(
      @Nullable Setup setup,
      @Nullable Machine machine,
      @Nullable Double acceptance,
      CacheUse cache) {

    public Side(@Nullable Setup setup, @Nullable Machine machine, @Nullable Double acceptance) {
      this(setup, machine, acceptance, CacheUse.NONE);
    }

    public static Side of(TestReceipt receipt) {
      return new Side(receipt.setup(), receipt.machine(), acceptanceOf(receipt.runs()));
    }

    /** Over the judged runs; null where they drafted nothing. */
    public static @Nullable Double acceptanceOf(List<Run> runs) {
      long drafted = 0;
      long accepted = 0;
      for (Run run : runs) {
        if (run.status().equals("ok") && !run.kind().equals("warmup")) {
          drafted += Objects.requireNonNullElse(run.draftTokens(), 0);
          accepted += Objects.requireNonNullElse(run.draftAccepted(), 0);
        }
      }
      return drafted == 0 ? null : (double) accepted / drafted;
    }
  }

  private final List<String> lines = new ArrayList<>();

  private SetupDifferences() {}

  /** Lines such as "threads: 8 -> 4". What only one side shows is not a difference. */
  public static List<String> between(Side before, Side after) {
    SetupDifferences found = new SetupDifferences();
    Setup was = before.setup();
    Setup now = after.setup();
    ServerFacts wasFacts = was == null ? ServerFacts.UNKNOWN : was.facts();
    ServerFacts nowFacts = now == null ? ServerFacts.UNKNOWN : now.facts();
    // A cache that works better explains no slowdown, so it comes last.
    boolean cacheWorse = after.cache().hitRate() < before.cache().hitRate();
    if (cacheWorse) {
      found.cache(before.cache(), after.cache());
    }
    found.hardwareUse(
        wasFacts,
        nowFacts,
        was != null && now != null && differ(was.model().fingerprint(), now.model().fingerprint()));
    found.draft(draftHead(was), draftHead(now));
    found.acceptance(before.acceptance(), after.acceptance());
    found.engine(wasFacts.engine(), nowFacts.engine());
    found.tuning(wasFacts, nowFacts);
    if (was != null && now != null) {
      found.addItems("flags", options(was.flags()), options(now.flags()));
      found.addItems("environment", variables(was.env()), variables(now.env()));
      found.addItems("container flags", containerFlags(was), containerFlags(now));
      found.model(was.model(), now.model());
      found.build(was, now);
    }
    if (before.machine() != null && after.machine() != null) {
      found.machine(before.machine(), after.machine());
    }
    if (!cacheWorse) {
      found.cache(before.cache(), after.cache());
    }
    return found.lines.stream().map(TextTable::oneLine).toList();
  }

  private void cache(CacheUse was, CacheUse now) {
    if (was.seen() > 0
        && now.seen() > 0
        && Math.abs(was.hitRate() - now.hitRate()) > HIT_RATE_STEP) {
      add("tokens seen before and evaluated again", was.counts(), now.counts());
    }
  }

  private void hardwareUse(ServerFacts was, ServerFacts now, boolean otherModel) {
    addItems("CPU features", was.cpuFeatures(), now.cpuFeatures());
    addItems("CUDA archs", was.cudaArchs(), now.cudaArchs());
    add("back end", was.backend(), now.backend());
    // A model of another size takes other layers and MiB, which would hide it as the cause.
    boolean whollyOnGpu = was.placement() == Placement.GPU && now.placement() == Placement.GPU;
    if (!(otherModel && whollyOnGpu)
        && was.placement() != null
        && now.placement() != null
        && (was.placement() != now.placement()
            || differ(was.layersOffloaded(), now.layersOffloaded())
            || differ(was.gpuMib(), now.gpuMib()))) {
      add("placement", SetupJudge.describePlacement(was), SetupJudge.describePlacement(now));
    }
  }

  private void draft(@Nullable String was, @Nullable String now) {
    boolean unnamed = "loaded".equals(was) || "loaded".equals(now);
    if (!unnamed || "none".equals(was) || "none".equals(now)) {
      add("draft head", was, now);
    }
  }

  private static @Nullable String draftHead(@Nullable Setup setup) {
    if (setup == null) {
      return null;
    }
    Boolean loaded = setup.speculates();
    if (loaded == null) {
      return null;
    }
    return loaded ? Objects.requireNonNullElse(setup.facts().draftType(), "loaded") : "none";
  }

  private void acceptance(@Nullable Double was, @Nullable Double now) {
    if (was != null && now != null && Math.abs(was - now) >= ACCEPTANCE_STEP) {
      add("draft acceptance", Numbers.percent(was, 0), Numbers.percent(now, 0));
    }
  }

  private void engine(@Nullable EngineFacts was, @Nullable EngineFacts now) {
    if (was == null || now == null) {
      return;
    }
    add("CUDA graphs", was.cudaGraphs(), now.cudaGraphs());
    addItems("kernel fallbacks", was.kernelFallbacks(), now.kernelFallbacks());
    add("attention back end", was.attentionBackend(), now.attentionBackend());
    add("prefix caching", onOff(was.prefixCaching()), onOff(now.prefixCaching()));
    add("GiB offloaded to the CPU", was.cpuOffloadGib(), now.cpuOffloadGib());
    add("quantization", was.quantization(), now.quantization());
    if (was.hasOtherCacheSizeThan(now)) {
      add("KV cache tokens", was.kvCacheTokens(), now.kvCacheTokens());
    }
    add("engine", was.name(), now.name());
    add("engine version", was.version(), now.version());
  }

  private void tuning(ServerFacts was, ServerFacts now) {
    add("flash attention", onOff(was.flashAttention()), onOff(now.flashAttention()));
    add("K cache type", was.keyCacheType(), now.keyCacheType());
    add("V cache type", was.valueCacheType(), now.valueCacheType());
    add("threads", was.threads(), now.threads());
    add("context per slot", was.contextPerSlot(), now.contextPerSlot());
  }

  private static @Nullable String onOff(@Nullable Boolean on) {
    return on == null ? null : on ? "on" : "off";
  }

  /**
   * Each flag with its values and its repeats, whose order counts. A negative number is a value.
   */
  private static List<String> options(List<String> flags) {
    Map<String, List<String>> options = new LinkedHashMap<>();
    String flag = "";
    for (String word : flags) {
      flag = word.matches("--?[A-Za-z].*") ? word : flag;
      options.computeIfAbsent(flag, name -> new ArrayList<>()).add(word);
    }
    return options.values().stream().map(Words::join).toList();
  }

  private static List<String> variables(Map<String, String> env) {
    return env.entrySet().stream().map(v -> v.getKey() + "=" + v.getValue()).sorted().toList();
  }

  private void model(Setup.Model was, Setup.Model now) {
    if (differ(was.fingerprint(), now.fingerprint()) && was.name().equals(now.name())) {
      lines.add("model: " + now.name() + " has other contents");
    } else if (was.fingerprint() == null || !was.fingerprint().equals(now.fingerprint())) {
      add("model", was.name(), now.name());
    }
  }

  private static @Nullable List<String> containerFlags(Setup setup) {
    return setup.image() == null ? null : options(setup.image().containerArgs());
  }

  private void image(Setup.@Nullable Image was, Setup.@Nullable Image now) {
    if (was == null || now == null || !was.id().equals(now.id())) {
      lines.add(
          "image: %s -> %s"
              .formatted(
                  was == null ? "none" : was.describe(), now == null ? "none" : now.describe()));
    }
  }

  private void build(Setup was, Setup now) {
    if (was.image() != null || now.image() != null) {
      image(was.image(), now.image());
      add("build", was.facts().build(), now.facts().build());
      return;
    }
    Setup.Build old = was.build();
    Setup.Build current = now.build();
    if (old == null || current == null) {
      add("build", was.facts().build(), now.facts().build());
      add("server", was.url(), now.url());
      add(
          "program",
          was.command().stream().findFirst().orElse(null),
          now.command().stream().findFirst().orElse(null));
      return;
    }
    Set<String> changed = new TreeSet<>(old.libraries().keySet());
    changed.addAll(current.libraries().keySet());
    changed.removeIf(
        name -> Objects.equals(old.libraries().get(name), current.libraries().get(name)));
    if (!old.sha256().equals(current.sha256())) {
      add("build", describe(old), describe(current));
    } else if (!changed.isEmpty()) {
      lines.add("build: the same binary with another " + String.join(", ", changed));
    }
  }

  private static String describe(Setup.Build build) {
    String hash = build.sha256().substring(0, Math.min(8, build.sha256().length()));
    String version = build.version() == null ? "" : ", version " + build.version();
    return build.origin() + version + ", SHA-256 " + hash;
  }

  private void machine(Machine was, Machine now) {
    add("machine", was.kind(), now.kind());
    add("operating system", was.os(), now.os());
    Double before = was.loadAverage();
    Double after = now.loadAverage();
    if (before != null && after != null && Math.abs(before - after) >= LOAD_STEP) {
      add("machine load", Numbers.fixed(before, 1), Numbers.fixed(after, 1));
    }
  }

  private static boolean differ(@Nullable Object was, @Nullable Object now) {
    return was != null && now != null && !was.equals(now);
  }

  private void add(String topic, @Nullable Object was, @Nullable Object now) {
    if (differ(was, now)) {
      lines.add(topic + ": " + was + " -> " + now);
    }
  }

  private void addItems(String topic, @Nullable List<?> was, @Nullable List<?> now) {
    if (was == null || now == null) {
      return;
    }
    String changes =
        Stream.of(onlyIn("without ", was, now), onlyIn("with ", now, was))
            .filter(change -> !change.isEmpty())
            .collect(joining("; "));
    if (!changes.isEmpty()) {
      lines.add(topic + ": now " + changes);
    }
  }

  private static String onlyIn(String heading, List<?> items, List<?> others) {
    List<String> own =
        items.stream().filter(item -> !others.contains(item)).map(String::valueOf).toList();
    return own.isEmpty() ? "" : heading + String.join(", ", own);
  }
}
