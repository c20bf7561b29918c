package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.support.KernelFiles;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import oshi.hardware.CentralProcessor;
import oshi.hardware.CentralProcessor.TickType;

/**
 * Running totals of a set of CPUs.
 *
 * @param busyS time in processes; interrupts are left out, since the server causes most of them
 * @param stealS time that a hypervisor gave to other guests
 * @param tickS how far each CPU's totals may lag
 */
record CpuTimes(int cpus, double busyS, @Nullable Double stealS, double tickS) {
  private static final Pattern RANGE = Pattern.compile("(\\d{1,5})(?:-(\\d{1,5}))?");
  private static final double OSHI_CACHE_S = 0.3;

  /** {@code cpuList} is spelled like 0-3,8. Empty means all, as does any list outside Linux. */
  static CpuTimes read(String cpuList) {
    if (KernelFiles.ON_LINUX) {
      return parse(KernelFiles.read(Path.of("/proc/stat")), cpuList);
    }
    CentralProcessor processor = Oshi.hardware().getProcessor();
    long[] millis =
        Oshi.ifItWorks(processor::getSystemCpuLoadTicks)
            .orElseGet(() -> new long[TickType.values().length]);
    long busy =
        millis[TickType.USER.getIndex()]
            + millis[TickType.NICE.getIndex()]
            + millis[TickType.SYSTEM.getIndex()];
    return new CpuTimes(processor.getLogicalProcessorCount(), busy / 1e3, null, OSHI_CACHE_S);
  }

  static CpuTimes parse(String procStat, String cpuList) {
    BitSet wanted = cpusIn(cpuList);
    int cpus = 0;
    long busy = 0;
    long steal = 0;
    for (String line : procStat.lines().filter(l -> l.startsWith("cpu")).toList()) {
      List<String> words = KernelFiles.words(line);
      String id = words.get(0).substring("cpu".length());
      if (!id.isEmpty()
          && words.size() > 8
          && (wanted.isEmpty() || wanted.get(Integer.parseInt(id)))) {
        cpus++;
        busy += words.subList(1, 4).stream().mapToLong(Long::parseLong).sum();
        steal += Long.parseLong(words.get(8));
      }
    }
    double tick = KernelFiles.TICK_S;
    return new CpuTimes(cpus, busy * tick, cpus == 0 ? null : steal * tick, tick);
  }

  private static BitSet cpusIn(String cpuList) {
    BitSet cpus = new BitSet();
    Matcher range = RANGE.matcher(cpuList);
    while (range.find()) {
      int first = Integer.parseInt(range.group(1));
      int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
      cpus.set(first, Math.max(first, last) + 1);
    }
    return cpus;
  }
}
