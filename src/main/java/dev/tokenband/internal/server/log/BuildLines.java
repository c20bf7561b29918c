package dev.tokenband.internal.server.log;

import static dev.tokenband.internal.server.log.FoundFacts.either;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The build number, and what system_info says was compiled in. */
final class BuildLines {
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?:build: |build_info: b|version: |version: \\S+ \\(build |build |build info \\|.*? build=)"
              + "(\\d{1,9})(?: \\(|-\\w|, commit| commit| |$)");
  private static final Pattern THREADS = Pattern.compile("\\bn_threads ?= ?(\\d{1,6})");
  private static final Pattern ITEM = Pattern.compile("(?<!\\w)(\\w++) (?::|= ([^|\\s\"]++))");
  private static final Pattern ARCH = Pattern.compile("\\d{2,5}");

  private @Nullable Integer number;
  private @Nullable Integer threads;
  private @Nullable List<Integer> cudaArchs;
  private @Nullable List<String> cpuFeatures;
  private @Nullable String gpuGroup;
  private final QuotedLines buildProof = new QuotedLines();
  private final QuotedLines archProof = new QuotedLines();

  static @Nullable Integer numberIn(LogLine line) {
    String source = line.source();
    boolean named =
        source.equals("build") || source.equals("build_info") || source.equals("version");
    if (!named && !line.startsWith("build ")) {
      return null;
    }
    Matcher number = NUMBER.matcher(named ? source + ": " + line.message() : line.message());
    return number.lookingAt() ? Integer.valueOf(number.group(1)) : null;
  }

  static boolean isSystemInfo(LogLine line) {
    return line.source().equals("system_info") || line.startsWith("system info |");
  }

  void accept(LogLine line) {
    Integer found = numberIn(line);
    if (found != null) {
      number = found;
      buildProof.add(line);
    } else if (isSystemInfo(line)) {
      readThreads(line);
      readFeatures(line);
    } else if (threads == null
        && line.startsWithAny(List.of("llama threadpool init", "system info:"))) {
      readThreads(line);
    }
  }

  private void readThreads(LogLine line) {
    Matcher count = THREADS.matcher(line.message());
    if (count.find()) {
      threads = Integer.valueOf(count.group(1));
    }
  }

  /** Reads "GROUP : K = V | K = V | GROUP : ...". Old builds and ik have one list with no group. */
  private void readFeatures(LogLine line) {
    int list = line.message().indexOf('|');
    if (list < 0) {
      return;
    }
    String group = "CPU";
    List<String> features = null;
    Matcher item = ITEM.matcher(line.message()).region(list, line.message().length());
    while (item.find()) {
      String name = item.group(1);
      String value = item.group(2);
      if (value == null) {
        group = name;
        gpuGroup = gpuGroup == null ? DeviceLines.gpuBackend(name) : gpuGroup;
      } else if (group.equals("CUDA") && name.equals("ARCHS")) {
        cudaArchs = archs(value);
      }
      if (group.equals("CPU")) {
        features = features == null ? new ArrayList<>() : features;
        if (value != null && !value.equals("0")) {
          features.add(name);
        }
      }
    }
    cpuFeatures = features == null ? null : List.copyOf(features);
    archProof.add(line);
  }

  private static @Nullable List<Integer> archs(String list) {
    List<Integer> archs =
        ARCH.matcher(list).results().map(arch -> Integer.valueOf(arch.group())).toList();
    return archs.isEmpty() ? null : archs;
  }

  /** The GPU back end that was compiled in, which does not mean that it is in use. */
  @Nullable String gpuGroup() {
    return gpuGroup;
  }

  void report(FoundFacts found) {
    found.cudaArchs = either(cudaArchs, found.cudaArchs);
    found.cpuFeatures = either(cpuFeatures, found.cpuFeatures);
    found.threads = either(threads, found.threads);
    found.prove("build", buildProof);
    found.prove("arch", archProof);
  }

  @Nullable Integer number() {
    return number;
  }
}
