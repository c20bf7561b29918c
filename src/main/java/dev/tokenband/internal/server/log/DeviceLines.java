package dev.tokenband.internal.server.log;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The GPUs that a server found and used, and the signs that it has none. */
final class DeviceLines {
  private static final List<String> GPU_BACKENDS =
      List.of("CUDA", "ROCm", "MUSA", "Metal", "Vulkan", "SYCL", "OpenCL", "CANN", "WebGPU", "RPC");
  private static final Pattern HOST_BUFFER = Pattern.compile("(?i)(?:CPU|AMX|BLAS).*|.*_Host");
  private static final Pattern USED = Pattern.compile("using device (\\S+)");
  private static final Pattern LISTED = Pattern.compile("- (\\S+?) *+: .* MiB free\\)");
  private static final Pattern FOUND = Pattern.compile("[Ff]ound [1-9]\\d* (\\w+) devices");
  private static final Pattern FAILED =
      Pattern.compile(
          "no usable GPU found|not compiled with GPU offload"
              + "|failed to initialize (?:CUDA|ROCm|MUSA)");

  private static final Pattern JOINED =
      Pattern.compile("creating a Meta device .{0,60}?(\\d{1,3}) devices");
  private static final Pattern MEMBER = Pattern.compile("- device \\d{1,3}: (\\S+)");

  /** The one device that -sm tensor makes of several cards. */
  private static final String META = "Meta";

  private int joinedCards;
  private @Nullable String used;
  private @Nullable String found;
  private boolean listedCpu;
  private @Nullable LogLine failure;
  private final QuotedLines proof = new QuotedLines();

  /** The back end behind a device, buffer or group name such as MTL0_Mapped; null for the host. */
  static @Nullable String gpuBackend(String name) {
    if (name.endsWith("_Host")) {
      return null;
    }
    if (name.startsWith("MTL")) {
      return "Metal";
    }
    for (String backend : GPU_BACKENDS) {
      if (name.startsWith(backend)) {
        return backend;
      }
    }
    return name.equals("GPUOpenCL") ? "OpenCL" : null;
  }

  /** Like {@link #gpuBackend}, but an unknown name is a newer device's, and never the host's. */
  static @Nullable String backendOfBuffer(String name) {
    return HOST_BUFFER.matcher(name).matches()
        ? null
        : requireNonNullElse(gpuBackend(name), name.replaceFirst("(?<=.)[\\d_-].*", ""));
  }

  static boolean isCount(LogLine line) {
    return line.match(FOUND) != null;
  }

  static boolean isFailure(LogLine line) {
    return line.match(FAILED) != null;
  }

  void accept(LogLine line) {
    MatchResult match;
    if ((match = line.match(JOINED)) != null) {
      joinedCards = Integer.parseInt(match.group(1));
      proof.add(line);
    } else if ((match = line.match(USED)) != null
        || (joinedCards > 0 && (match = line.match(MEMBER)) != null)) {
      used = used == null ? gpuBackend(match.group(1)) : used;
      proof.add(line);
    } else if ((match = line.match(LISTED)) != null || (match = line.match(FOUND)) != null) {
      found = found == null ? gpuBackend(match.group(1)) : found;
      listedCpu |= match.group(1).equals("CPU");
    } else if (failure == null && isFailure(line)) {
      failure = line;
    }
  }

  /** From the strongest proof to the weakest. */
  private @Nullable String backend(ModelLoad load, @Nullable String compiledIn) {
    if (isJoined(load)) {
      return used != null ? used : found != null ? found : compiledIn;
    }
    String gpu = load.gpuBackend() != null ? load.gpuBackend() : used != null ? used : found;
    if (gpu != null) {
      return gpu;
    }
    return failure != null || listedCpu || load.gpuMib() != null ? "CPU" : compiledIn;
  }

  /**
   * The weights on all GPUs. A Meta buffer's size is one card's share, so an even split is needed.
   */
  private @Nullable Double gpuMib(ModelLoad load, List<String> flags) {
    Double mib = load.gpuMib();
    if (mib == null || !isJoined(load)) {
      return mib;
    }
    boolean uneven = flags.contains("-ts") || flags.contains("--tensor-split");
    return uneven || joinedCards == 0 ? null : Math.round(mib * joinedCards * 100) / 100.0;
  }

  private static boolean isJoined(ModelLoad load) {
    return String.valueOf(load.gpuBackend()).matches(META + "(\\(.*)?");
  }

  void report(FoundFacts facts, ModelLoad load, @Nullable String compiledIn, List<String> flags) {
    facts.backend = backend(load, compiledIn);
    facts.gpuMib = gpuMib(load, flags);
    // Some builds warn of a missing GPU and then use one.
    if (failure != null && "CPU".equals(facts.backend)) {
      facts.gpuFallback = failure.quoted();
      facts.prove("placement", failure.text());
    } else {
      facts.prove("placement", proof);
    }
  }
}
