package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.support.KernelFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import oshi.hardware.CentralProcessor;
import oshi.hardware.CentralProcessor.ProcessorCache;

/** What a CPU offers to llama.cpp. */
final class CpuFacts {
  private static final Path CPU_FOLDERS = Path.of("/sys/devices/system/cpu");

  private static final Pattern SEPARATORS = Pattern.compile("[^a-z0-9_]+");

  /** llama.cpp's name, then the flags of Linux, macOS and Windows that mean it. */
  private static final List<List<String>> FEATURES =
      """
      SSE3 pni sse3 pf_sse3_instructions_available
      SSSE3 ssse3 pf_ssse3_instructions_available
      AVX avx avx1 pf_avx_instructions_available
      AVX_VNNI avx_vnni
      AVX2 avx2 pf_avx2_instructions_available
      F16C f16c
      FMA fma
      BMI2 bmi2
      AVX512 avx512f pf_avx512f_instructions_available
      AVX512_VBMI avx512vbmi
      AVX512_VNNI avx512_vnni
      AVX512_BF16 avx512_bf16
      AMX_INT8 amx_int8
      NEON asimd neon pf_arm_neon_instructions_available
      ARM_FMA asimd neon pf_arm_fmac_instructions_available
      FP16_VA asimdhp feat_fp16
      MATMUL_INT8 i8mm feat_i8mm
      SVE sve
      DOTPROD asimddp feat_dotprod pf_arm_v82_dp_instructions_available
      SME sme feat_sme
      """
          .lines()
          .map(KernelFiles::words)
          .toList();

  private CpuFacts() {}

  /** {@code flagLines} are OSHI's. macOS also lists what it lacks, as "name: 0". */
  static List<String> features(List<String> flagLines) {
    Set<String> flags =
        flagLines.stream()
            .filter(line -> !line.strip().endsWith(": 0"))
            .flatMap(line -> SEPARATORS.splitAsStream(line.toLowerCase(Locale.ROOT)))
            .collect(Collectors.toCollection(HashSet::new));
    if (!flags.contains("asimd") && !flags.contains("neon")) {
      flags.remove("sme"); // AMD's memory encryption has the same flag as Arm's matrix extension.
    }
    return FEATURES.stream()
        .filter(names -> names.stream().skip(1).anyMatch(flags::contains))
        .map(names -> names.get(0))
        .toList();
  }

  /** OSHI lists equal caches once, so Linux is asked how many there are. */
  static @Nullable Long lastLevelCacheBytes(CentralProcessor processor) {
    Long counted = lastLevelCacheBytes(CPU_FOLDERS);
    if (counted != null) {
      return counted;
    }
    return processor.getProcessorCaches().stream()
        .max(
            Comparator.comparingInt(ProcessorCache::getLevel)
                .thenComparingInt(ProcessorCache::getCacheSize))
        .map(cache -> (long) cache.getCacheSize() * processor.getPhysicalPackageCount())
        .filter(bytes -> bytes > 0)
        .orElse(null);
  }

  /** Adds up the distinct caches at the last index, which is the outermost level. */
  static @Nullable Long lastLevelCacheBytes(Path cpuFolders) {
    int last = -1;
    while (Files.isDirectory(cpuFolders.resolve("cpu0/cache/index" + (last + 1)))) {
      last++;
    }
    Map<String, Long> bytesBySharers = new HashMap<>();
    for (int cpu = 0; Files.isDirectory(cpuFolders.resolve("cpu" + cpu)); cpu++) {
      Path cache = cpuFolders.resolve("cpu" + cpu + "/cache/index" + last);
      Long kib = KernelFiles.number(KernelFiles.read(cache.resolve("size")).replace("K", ""));
      if (kib != null && kib > 0) {
        bytesBySharers.put(KernelFiles.read(cache.resolve("shared_cpu_list")), kib * 1024);
      }
    }
    return bytesBySharers.values().stream().reduce(Long::sum).orElse(null);
  }
}
