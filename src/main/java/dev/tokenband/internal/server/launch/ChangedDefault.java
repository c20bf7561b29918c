package dev.tokenband.internal.server.launch;

import dev.tokenband.internal.core.result.EngineFacts;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.support.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A choice that two builds make differently, as their logs show.
 *
 * @param restoring the flags that ask for the earlier choice
 */
public record ChangedDefault(String topic, String was, String now, List<String> restoring) {

  public static List<ChangedDefault> between(ServerFacts was, ServerFacts now) {
    EngineFacts before = was.engine();
    EngineFacts after = now.engine();
    if (before == null && after == null) {
      return present(
          of(
              "flash attention",
              onOff(was.flashAttention()),
              onOff(now.flashAttention()),
              valueOf("-fa")),
          of("the K cache type", was.keyCacheType(), now.keyCacheType(), valueOf("-ctk")),
          of("the V cache type", was.valueCacheType(), now.valueCacheType(), valueOf("-ctv")),
          of("the number of threads", was.threads(), now.threads(), valueOf("-t")),
          of(
              "the number of layers on the GPU",
              was.layersOffloaded(),
              now.layersOffloaded(),
              valueOf("-ngl")));
    }
    if (before == null
        || after == null
        || !before.name().equals(after.name())
        || after.name().equals("ollama")) {
      return List.of();
    }
    boolean vllm = after.name().equals("vllm");
    return present(
        of(
            "the attention back end",
            before.attentionBackend(),
            after.attentionBackend(),
            valueOf("--attention-backend")),
        of(
            "prefix caching",
            onOff(before.prefixCaching()),
            onOff(after.prefixCaching()),
            vllm
                ? toggle("--enable-prefix-caching", "--no-enable-prefix-caching")
                : toggle("", "--disable-radix-cache")),
        of(
            "the mode of CUDA graphs",
            before.cudaGraphs(),
            after.cudaGraphs(),
            mode -> graphFlags(vllm, mode)));
  }

  private static List<String> graphFlags(boolean vllm, String mode) {
    if (mode.equals("none")) {
      return List.of(vllm ? "--enforce-eager" : "--disable-cuda-graph");
    }
    return vllm ? List.of("-cc.cudagraph_mode=" + mode.toUpperCase(Locale.ROOT)) : List.of();
  }

  private static Optional<ChangedDefault> of(
      String topic,
      @Nullable Object was,
      @Nullable Object now,
      Function<String, List<String>> flags) {
    return was == null || now == null || was.equals(now)
        ? Optional.empty()
        : Optional.of(
                new ChangedDefault(
                    topic, was.toString(), now.toString(), flags.apply(was.toString())))
            .filter(changed -> !changed.restoring.isEmpty());
  }

  @SafeVarargs
  private static List<ChangedDefault> present(Optional<ChangedDefault>... possible) {
    List<ChangedDefault> changed = new ArrayList<>();
    for (Optional<ChangedDefault> each : possible) {
      each.ifPresent(changed::add);
    }
    return changed;
  }

  private static Function<String, List<String>> valueOf(String flag) {
    return value -> List.of(flag, value);
  }

  private static Function<String, List<String>> toggle(String on, String off) {
    return value -> Words.split(value.equals("on") ? on : off);
  }

  private static @Nullable String onOff(@Nullable Boolean on) {
    return on == null ? null : on ? "on" : "off";
  }
}
