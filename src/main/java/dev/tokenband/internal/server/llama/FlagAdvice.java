package dev.tokenband.internal.server.llama;

import dev.tokenband.internal.server.launch.ServerNeeds;
import dev.tokenband.internal.support.TokenbandException;
import java.util.ArrayList;
import java.util.List;

/** A user's flag always wins. This says where it breaks the measurement or has no effect on it. */
final class FlagAdvice {
  private static final List<String> CANNOT_GENERATE =
      List.of("--embedding", "--rerank", "--help", "--version", "--list-devices");
  private static final List<String> SAMPLING =
      List.of("--temp", "--top-k", "--top-p", "--min-p", "--typical", "--seed");

  private FlagAdvice() {}

  static void requireMeasurable(Flags flags, ServerNeeds needs) {
    for (Flags.Option option : flags.options()) {
      refuseIf(
          option.name().matches("[\\w-]+\\s.*"),
          "\""
              + option.name().split("\\s", -1)[0]
              + " ...\" is one word with spaces in it. Placeholders expand after splitting, so give each flag and value its own.");
      if (option.name().contains("=")) {
        String name = option.name().substring(0, option.name().indexOf('='));
        refuseIf(
            flags.table().has(name),
            "llama-server does not read "
                + name
                + "=value. Put a space in place of the equals sign.");
      }
    }
    for (String flag : CANNOT_GENERATE) {
      refuseIf(
          flags.has(flag), "With " + flag + " the server generates no text. Remove it from args.");
    }
    refuseIf(
        flags.has("--ssl-cert-file"),
        "--ssl-cert-file is not supported on a launched server. Remove it, or attach with @OpenAiServer.");
    int cap = flags.positive("--predict").orElse(Integer.MAX_VALUE);
    refuseIf(
        cap < needs.tokens(),
        "-n "
            + cap
            + " ends each run before its "
            + needs.tokens()
            + " tokens. Remove it from args, or lower @Workload tokens.");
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

  private static boolean sharesOneCache(Flags flags) {
    boolean autoSlots = flags.has("--parallel") && flags.positive("--parallel").isEmpty();
    return autoSlots || flags.has("--kv-unified");
  }

  private static void refuseIf(boolean broken, String causeAndFix) {
    if (broken) {
      throw new TokenbandException(causeAndFix);
    }
  }

  static List<String> warnings(Flags flags, ServerNeeds needs, boolean onSocket) {
    List<String> warnings = new ArrayList<>();
    List<String> sampling = SAMPLING.stream().filter(flags::has).toList();
    if (!sampling.isEmpty()) {
      warnings.add(
          "No effect on the measurement: "
              + String.join(", ", sampling)
              + ". Runs sample greedily, unless @Workload request says otherwise.");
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
          "-np gives fewer slots than the " + needs.slots() + " streams, so requests will queue.");
    }
    return warnings;
  }
}
