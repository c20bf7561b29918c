package dev.tokenband.internal.server.log;

import java.util.List;

/** What a command line asks of placement, which no log line repeats. */
public final class OffloadFlags {
  private OffloadFlags() {}

  /** Whether the user chose to run without a GPU, so that doing so is no fallback. */
  public static boolean askForCpu(List<String> flags) {
    String layers = "";
    String device = "";
    for (int i = 0; i + 1 < flags.size(); i++) {
      switch (flags.get(i).replace('_', '-')) {
        case "-ngl", "--gpu-layers", "--n-gpu-layers" -> layers = flags.get(i + 1);
        case "-dev", "--device" -> device = flags.get(i + 1);
        default -> {}
      }
    }
    return layers.equals("0") || device.equals("none");
  }

  /** These flags add up, so any one of them counts. */
  static boolean keepWeightsOnCpu(List<String> flags, boolean mayHaveExperts) {
    for (int i = 0; i < flags.size(); i++) {
      String value = i + 1 < flags.size() ? flags.get(i + 1) : "";
      boolean keeps =
          switch (flags.get(i).replace('_', '-')) {
            case "-cmoe", "--cpu-moe" -> mayHaveExperts;
            case "-ncmoe", "--n-cpu-moe" -> mayHaveExperts && !value.equals("0");
            case "-ot", "--override-tensor" -> value.contains("=CPU");
            default -> false;
          };
      if (keeps) {
        return true;
      }
    }
    return false;
  }
}
