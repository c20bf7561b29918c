package dev.tokenband.internal.server.llama.install;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An operating system and a processor, spelled as in the names of llama.cpp's archives. */
record Platform(String system, String processor) {

  static Platform here() {
    return of(System.getProperty("os.name"), System.getProperty("os.arch"));
  }

  static Platform of(String osName, String osArch) {
    String name = osName.toLowerCase(Locale.ROOT);
    String system =
        switch (name.split(" ", -1)[0]) {
          case "linux" -> "ubuntu";
          case "mac" -> "macos";
          case "windows" -> "win";
          default -> name;
        };
    String processor =
        switch (osArch) {
          case "amd64", "x86_64" -> "x64";
          case "aarch64" -> "arm64";
          default -> osArch;
        };
    return new Platform(system, processor);
  }

  /**
   * The archives that make up a release here: the programs, then the CUDA runtime if there is one.
   * Of several toolkit versions the oldest is taken, since it runs on the most drivers.
   */
  List<String> archives(Release release, Collection<String> offered) {
    String backend =
        switch (release.backend()) {
          case CPU -> "(cpu-)?";
          case CUDA -> "cuda-(cu)?[\\d.]+-";
          case VULKAN -> "vulkan-";
          case ROCM -> "(rocm|hip)(-radeon|-[\\d.]+)?-";
          case METAL -> equals(new Platform("macos", "arm64")) ? "" : "metal-";
        };
    String prefix = "llama-b" + release.id();
    Pattern wanted =
        Pattern.compile(
            Pattern.quote(prefix + "-bin-" + system + "-")
                + backend
                + Pattern.quote(processor)
                + "\\.(tar\\.gz|zip)");
    Optional<String> programs =
        offered.stream().filter(wanted.asMatchPredicate()).sorted().findFirst();
    if (programs.isEmpty()) {
      return List.of();
    }
    String variant = programs.get().substring(prefix.length());
    return Stream.of(programs.get(), "cudart-llama" + variant, "cudart-" + prefix + variant)
        .filter(offered::contains)
        .toList();
  }

  @Override
  public String toString() {
    return system + "-" + processor;
  }
}
