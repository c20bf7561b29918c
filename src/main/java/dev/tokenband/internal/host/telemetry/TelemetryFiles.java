package dev.tokenband.internal.host.telemetry;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.host.fence.CgroupCounters;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TextTable;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The layout of the two telemetry files. */
final class TelemetryFiles {
  private static final int SCHEMA_VERSION = 1;
  private static final String HEADER =
      "t_s,label,phase,server_cpu_s,prefill_cpu_s,decode_cpu_s,rss_mib,load_1m,steal_s,"
          + "vram_used_mib,gpu_power_w,gpu_core_mhz,gpu_memory_mhz,schema_version\n";
  private static final Pattern PLAIN_CELL = Pattern.compile("[^,\"]*");

  private final Path csv;
  private final Path receipts;

  /** A span's figures so far. Its CPU times count from its own start. */
  record Phase(
      String label, String name, @Nullable Double prefillCpuS, @Nullable Double decodeCpuS) {
    static final Phase IDLE = new Phase("", "idle", null, null);
  }

  TelemetryFiles(Path folder) {
    csv = folder.resolve("telemetry-1hz.csv");
    receipts = folder.resolve("memory-receipts.jsonl");
    Disk.replace(csv, HEADER);
    Disk.replace(receipts, "");
  }

  void addRow(
      double atS, Phase phase, ServerReading server, @Nullable Double stealS, GpuReading gpu) {
    List<String> cells =
        List.of(
            cell(atS, 3),
            text(phase.label()),
            phase.name(),
            cell(server.cpuS(), 3),
            cell(phase.prefillCpuS(), 3),
            cell(phase.decodeCpuS(), 3),
            cell(server.rssMib(), 1),
            cell(Machines.loadAverage(), 2),
            cell(stealS, 2),
            cell(gpu.usedMib(), 0),
            cell(gpu.powerW(), 1),
            cell(gpu.coreMhz(), 0),
            cell(gpu.memoryMhz(), 0),
            Integer.toString(SCHEMA_VERSION));
    Disk.append(csv, String.join(",", cells) + "\n");
  }

  void addReceipt(
      String label, String event, MachineCounters counters, ServerReading server, GpuReading gpu) {
    CgroupCounters cgroup = server.cgroup();
    ObjectNode line =
        Json.object()
            .put("schema_version", SCHEMA_VERSION)
            .put("label", label)
            .put("event", event)
            .put("t_s", ReadingMath.rounded(counters.atS()))
            .put("processes", server.processes().size())
            .put("server_cpu_s", ReadingMath.rounded(counters.serverCpuS()))
            .put("rss_mib", ReadingMath.rounded(server.rssMib()))
            .put("cgroup_memory_bytes", cgroup == null ? null : cgroup.memoryBytes())
            .put("cgroup_peak_memory_bytes", cgroup == null ? null : cgroup.peakMemoryBytes())
            .put("vram_used_mib", gpu.usedMib())
            .put("cpus", counters.cpu().cpus())
            .put("busy_cpu_s", ReadingMath.rounded(counters.cpu().busyS()))
            .put("jvm_cpu_s", ReadingMath.rounded(counters.jvmCpuS()))
            .put("steal_s", ReadingMath.rounded(counters.cpu().stealS()))
            .put("throttled_s", ReadingMath.rounded(counters.throttledS()))
            .put("swapped_pages", counters.swappedPages());
    Disk.append(receipts, Json.line(line) + "\n");
  }

  private static String cell(@Nullable Double value, int decimals) {
    return value == null ? "" : Numbers.fixed(value, decimals);
  }

  /** A label stays one cell, and a spreadsheet does not run it. */
  private static String text(String label) {
    String inert = TextTable.inertCell(label);
    return PLAIN_CELL.matcher(inert).matches() ? inert : '"' + inert.replace("\"", "\"\"") + '"';
  }
}
