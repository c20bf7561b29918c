package dev.tokenband.testing;

import dev.tokenband.internal.server.llama.install.Binaries;
import dev.tokenband.internal.server.llama.install.ServerBinary;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What ci/install-servers puts in the cache. A missing one fails its test; it is never skipped. */
public final class CompatServers {
  public static final List<String> RELEASES = List.of("5649", "7423", "8646", "9222");
  public static final String CUDA_RELEASE = "7880:cuda";

  private CompatServers() {}

  public static ServerBinary release(String release) {
    return Binaries.findInstalled("", release, RealServer.cache())
        .orElseThrow(() -> missing("llama.cpp " + release));
  }

  /** The CUDA build, with {@link #cudaEnv} as its environment. */
  public static ServerBinary cuda() {
    return release(CUDA_RELEASE).with(cudaEnv());
  }

  /** With NVIDIA's stub for a driver, the CUDA build prints its ARCHS and runs on the CPU. */
  public static Map<String, String> cudaEnv() {
    return Map.of(
        "LD_LIBRARY_PATH", Disk.folderOf(tool("cuda-stub/driver/libcuda.so.1")).toString());
  }

  /** Gives release 9222 Mesa's software device. It is slow: use a tiny context and -fa off. */
  public static Map<String, String> vulkanEnv() {
    Path drivers = existing(Path.of("/usr/share/vulkan/icd.d"));
    try (Stream<Path> files = Files.list(drivers)) {
      Path lavapipe =
          files
              .filter(file -> file.getFileName().toString().startsWith("lvp_icd"))
              .findFirst()
              .orElseThrow(() -> missing("Software Vulkan"));
      return Map.of("GGML_VK_VISIBLE_DEVICES", "0", "VK_ICD_FILENAMES", lavapipe.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Path ollama() {
    return tool("ollama/bin/ollama");
  }

  public static Path actionlint() {
    return tool("actionlint/bin/actionlint");
  }

  public static Path gradle() {
    return tool("gradle/bin/gradle");
  }

  public static Path chromium() {
    return Programs.find("chromium").orElseThrow(() -> missing("Chromium"));
  }

  private static Path tool(String path) {
    return existing(RealServer.cache().resolve("tools").resolve(path));
  }

  private static Path existing(Path path) {
    if (!Files.exists(path)) {
      throw missing(path.toString());
    }
    return path;
  }

  private static IllegalStateException missing(String what) {
    return new IllegalStateException(what + " is not installed. Run ci/install-servers.");
  }
}
