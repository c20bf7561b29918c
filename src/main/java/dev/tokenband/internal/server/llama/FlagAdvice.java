package dev.tokenband.internal.server.llama;

import dev.tokenband.Placement;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.server.launch.FlagOption;
import dev.tokenband.internal.server.launch.ServerNeeds;
import dev.tokenband.internal.support.TokenbandException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Refuses flags that make measuring impossible, and warns of those that distort it or do nothing.
 */
final class FlagAdvice {
  private static final List<String> CANNOT_GENERATE =
      List.of("--help", "--version", "--list-devices");
  private static final List<String> ONLY_EMBEDS = List.of("--embedding", "--rerank");
  private static final List<String> START_A_ROUTER = List.of("--models-dir", "--models-preset");
  private static final Pattern PICKS_A_MODEL =
      Pattern.compile("--(fim|embd|gpt-oss|vision)-[\\w.-]+-(default|spec)");
  private static final List<String> SET_BY_REQUESTS = List.of("--temp", "--seed");

  private FlagAdvice() {}

  static void requireMeasurable(Flags flags, ServerNeeds needs) {
    for (FlagOption option : flags.options()) {
      refuseIf(
          option.name().matches("[\\w-]+\\s.*"),
          "\"%s ...\" is one word with spaces in it. Placeholders expand after splitting, so give each flag and value its own."
              .formatted(option.name().split("\\s", -1)[0]));
      refuseIf(
          PICKS_A_MODEL.matcher(option.name()).matches(),
          option.name()
              + " picks a model of its own, which cannot be verified. Name the model with -hf, and give the other flags one by one.");
      if (option.name().contains("=")) {
        String name = option.name().substring(0, option.name().indexOf('='));
        refuseIf(
            flags.table().has(name),
            "llama-server does not read %s=value. Put a space in place of the equals sign."
                .formatted(name));
      }
    }
    for (String flag : ONLY_EMBEDS) {
      refuseIf(
          flags.has(flag) && needs.tokens() > 0,
          "With %s the server generates no text. Remove it from args, or add @Embeddings."
              .formatted(flag));
    }
    for (String flag : CANNOT_GENERATE) {
      refuseIf(
          flags.has(flag), "With " + flag + " the server generates no text. Remove it from args.");
    }
    for (String flag : START_A_ROUTER) {
      refuseIf(
          flags.has(flag),
          flag
              + " asks for llama-server's router, which @LlamaServer does not start. Remove it, or measure the router with @OpenAiServer(command = ..., model = ...).");
    }
    refuseIf(
        flags.has("--ssl-cert-file"),
        "--ssl-cert-file is not supported on a launched server. Remove it, or attach with @OpenAiServer.");
    int cap = flags.positive("--predict").orElse(Integer.MAX_VALUE);
    refuseIf(
        cap < needs.tokens(),
        "-n %s ends each run before its %s tokens. Remove it from args, or lower @Workload tokens."
            .formatted(cap, needs.tokens()));
    int sharers = sharesOneCache(flags) ? needs.slots() : LlamaCommand.slots(flags, needs);
    flags
        .positive("--ctx-size")
        .ifPresent(
            size ->
                needs.requireFit(
                    size / sharers,
                    "-c " + size + (sharers > 1 ? " over " + sharers + " slots" : ""),
                    "remove -c from args so that it is sized to fit"));
  }

  static boolean sharesOneCache(Flags flags) {
    boolean autoSlots = flags.has("--parallel") && flags.positive("--parallel").isEmpty();
    return autoSlots || flags.has("--kv-unified");
  }

  private static void refuseIf(boolean broken, String causeAndFix) {
    if (broken) {
      throw new TokenbandException(causeAndFix);
    }
  }

  static List<String> warnings(
      Flags flags, ServerNeeds needs, boolean onSocket, ServerFacts facts) {
    List<String> warnings = new ArrayList<>();
    List<String> replaced = SET_BY_REQUESTS.stream().filter(flags::has).toList();
    if (!replaced.isEmpty()) {
      warnings.add(
          "Each request sets its own temperature and seed, in place of "
              + String.join(" and ", replaced)
              + ". Both are 0, unless @Workload request gives others.");
    }
    if (onSocket && flags.has("--port")) {
      warnings.add("--port has no effect: the server listens on a Unix socket.");
    }
    if (flags.has("--log-disable") || flags.has("--verbosity")) {
      warnings.add(
          "The log flags in args may hide the lines that prove arch, draft head and placement.");
    }
    if (flags.has("--verbose")) {
      warnings.add("-v logs every token, which slows the server.");
    }
    if (!needs.keepsDefaults()
        && facts.placement() != Placement.CPU
        && flags.value("--fit").filter(value -> !value.equals("off")).isPresent()) {
      warnings.add("--fit places the model by the memory that is free, so runs may differ.");
    }
    if (!needs.keepsDefaults()
        && flags.value("--cache-ram").filter(value -> !value.equals("0")).isPresent()) {
      warnings.add(
          "--cache-ram saves each old prompt before the next, which adds to TTFT and memory.");
    }
    if (LlamaCommand.slots(flags, needs) < needs.slots()) {
      warnings.add(
          "-np gives fewer slots than the "
              + needs.slots()
              + " requests that may be sent at once, so some can queue.");
    }
    return warnings;
  }
}
