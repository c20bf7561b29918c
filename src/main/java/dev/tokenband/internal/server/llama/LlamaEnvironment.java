package dev.tokenband.internal.server.llama;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.server.llama.install.ServerBinary;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Programs;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The server's environment: nothing from outside the test may change the run unseen. */
final class LlamaEnvironment {
  private static final Pattern CHANGES_SPEED =
      Pattern.compile("(GGML|LLAMA|OMP|MKL|OPENBLAS)_.*|.*_VISIBLE_DEVICES|HSA_OVERRIDE_.*");
  private static final String CONFIG_HOME = Programs.onWindows() ? "APPDATA" : "XDG_CONFIG_HOME";

  private LlamaEnvironment() {}

  static Map<String, String> of(ServerBinary binary, LlamaPlan plan) {
    Map<String, String> env = binary.environment();
    // The binary's folder stands in for the user's config folder, since it holds no such file.
    userConfig()
        .ifPresent(file -> env.put(CONFIG_HOME, Disk.folderOf(binary.executable()).toString()));

    env.putAll(plan.env());
    return env;
  }

  /** For the receipt: the user's variables, and inherited ones that are known to change speed. */
  static Map<String, String> recorded(Map<String, String> env, LlamaPlan plan) {
    Map<String, String> recorded = new TreeMap<>(env);
    recorded
        .keySet()
        .removeIf(name -> !plan.env().containsKey(name) && !CHANGES_SPEED.matcher(name).matches());
    return plan.secrets().mask(recorded);
  }

  /** What was kept from the server. */
  static List<String> warnings(LlamaPlan plan) {
    List<String> warnings = new ArrayList<>();
    List<String> dropped =
        System.getenv().keySet().stream()
            .filter(ServerBinary::setsAFlag)
            .filter(name -> !plan.env().containsKey(name))
            .sorted()
            .toList();
    if (!dropped.isEmpty()) {
      warnings.add(
          "Kept from the server: "
              + String.join(", ", dropped)
              + ". Put in env what it should see.");
    }
    userConfig()
        .filter(file -> !plan.env().containsKey(CONFIG_HOME))
        .ifPresent(
            file -> warnings.add("Kept from the server: " + file + ". Put its flags in args."));
    existing(Programs.onWindows() ? System.getenv("PROGRAMDATA") : "/etc")
        .ifPresent(
            file -> warnings.add("Newer builds read " + file + ", which may change this run."));
    return warnings;
  }

  private static Optional<Path> userConfig() {
    return existing(
        requireNonNullElse(
            System.getenv(CONFIG_HOME), System.getProperty("user.home") + "/.config"));
  }

  private static Optional<Path> existing(@Nullable String configFolder) {
    return Optional.ofNullable(configFolder)
        .map(folder -> new File(folder, "llama.cpp/config.ini"))
        .filter(File::isFile)
        .map(File::toPath);
  }
}
