package dev.tokenband.internal.host.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.TokenbandException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** NVIDIA's GPUs. Starting the tool is costly, so a feed keeps one query running. */
final class NvidiaSmi implements Gpus {
  private static final String SENSORS =
      "--query-gpu=index,memory.used,memory.total,power.draw,clocks.sm,clocks.mem";
  private static final String FORMAT = "--format=csv,noheader,nounits";
  private static final Pattern NUMBER = Pattern.compile("\\d+(\\.\\d+)?");
  private static final Duration LIMIT = Duration.ofSeconds(10);
  private static final double STALE_AFTER_S = 3;
  private static final long POLL_NANOS = 5_000_000;

  private final String program;
  private final List<String> selection;

  NvidiaSmi(Path program) {
    this(program.toString(), List.of());
  }

  private NvidiaSmi(String program, List<String> selection) {
    this.program = program;
    this.selection = selection;
  }

  @Override
  public Gpus visibleTo(Map<String, String> environment) {
    String cards = environment.get("CUDA_VISIBLE_DEVICES");
    if (cards == null) {
      return this;
    }
    if (cards.isBlank() || cards.equals("-1")) {
      return new OshiGpus(List.of());
    }
    // CUDA numbers the fastest card first, and this tool goes by the bus.
    boolean sameNumbers =
        cards.startsWith("GPU-")
            || "PCI_BUS_ID".equals(environment.get("CUDA_DEVICE_ORDER"))
            || names().stream().distinct().count() == 1;
    NvidiaSmi some = new NvidiaSmi(program, List.of("--id=" + cards.replace(" ", "")));
    return sameNumbers && some.read().usedMib() != null ? some : this;
  }

  @Override
  public List<String> names() {
    return query("--query-gpu=index,name").map(cells -> cells.get(1)).toList();
  }

  @Override
  public List<GpuReading> readEach() {
    return query(SENSORS).map(NvidiaSmi::reading).toList();
  }

  @Override
  public List<Long> holders() {
    return query("--query-compute-apps=pid,used_memory")
        .sorted(
            Comparator.comparingDouble(cells -> -Objects.requireNonNullElse(number(cells, 1), 0.0)))
        .map(cells -> Long.valueOf(cells.get(0)))
        .distinct()
        .toList();
  }

  @Override
  public Feed openFeed() {
    try {
      // If this JVM is killed, the tool ends at its next write to the broken pipe.
      return new RunningQuery(
          new ProcessBuilder(program, SENSORS, FORMAT, "-lms", "500")
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start());
    } catch (IOException unusable) {
      return new OshiGpus(List.of()).openFeed();
    }
  }

  /** No rows if the tool fails, as it does where it is installed without a driver. */
  private Stream<List<String>> query(String what) {
    try {
      Programs.Result result =
          Programs.run(
              Stream.concat(Stream.of(program, what, FORMAT), selection.stream()).toList(), LIMIT);
      return result.succeeded() ? rows(result.output().lines()) : Stream.empty();
    } catch (TokenbandException unusable) {
      return Stream.empty();
    }
  }

  /** Every query starts with an index or a pid, which tells its rows from warnings. */
  private static Stream<List<String>> rows(Stream<String> lines) {
    return lines
        .map(line -> Stream.of(line.split(",", -1)).map(String::strip).toList())
        .filter(cells -> cells.size() > 1 && KernelFiles.number(cells.get(0)) != null);
  }

  private static GpuReading reading(List<String> cells) {
    return new GpuReading(
        number(cells, 1), number(cells, 2), number(cells, 3), number(cells, 4), number(cells, 5));
  }

  /** An absent sensor reads [N/A] or [Not Supported]. */
  private static @Nullable Double number(List<String> cells, int index) {
    boolean known = index < cells.size() && NUMBER.matcher(cells.get(index)).matches();
    return known ? Double.valueOf(cells.get(index)) : null;
  }

  private static final class RunningQuery implements Feed {
    private final Process process;
    private final Map<String, GpuReading> byIndex = new ConcurrentHashMap<>();
    private volatile long heardAt = System.nanoTime();

    RunningQuery(Process process) {
      this.process = process;
      Machines.daemon(this::listen, "tokenband-gpu").start();
    }

    private void listen() {
      try (BufferedReader out = process.inputReader(UTF_8)) {
        rows(out.lines())
            .forEach(
                cells -> {
                  byIndex.put(cells.get(0), reading(cells));
                  heardAt = System.nanoTime();
                });
      } catch (IOException | UncheckedIOException closed) {
        // From here on the sensors are absent, as they are when the tool ends.
      }
      byIndex.clear();
    }

    @Override
    public GpuReading latest() {
      return Numbers.secondsSince(heardAt) > STALE_AFTER_S
          ? GpuReading.NONE
          : byIndex.values().stream().reduce(GpuReading.NONE, GpuReading::plus);
    }

    @Override
    public void awaitSince(long moment) {
      while (heardAt - moment <= 0
          && process.isAlive()
          && System.nanoTime() - moment < LIMIT.toNanos()
          && !Thread.currentThread().isInterrupted()) {
        LockSupport.parkNanos(POLL_NANOS);
      }
    }

    @Override
    public void close() {
      process.destroyForcibly();
    }
  }
}
