package dev.tokenband.internal.run.compare;

import static java.util.Objects.requireNonNull;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.SetupDifferences;
import dev.tokenband.internal.core.result.CacheUse;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.host.telemetry.DiskUse;
import dev.tokenband.internal.host.telemetry.Telemetry;
import dev.tokenband.internal.measure.Sample;
import dev.tokenband.internal.measure.Sampler;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One of the two servers, across all its starts. */
final class ComparedServer {
  private final Side side;
  private final Supplier<ServerHandle> starter;
  private final Path telemetryFolder;
  private @Nullable ServerHandle handle;
  private @Nullable Telemetry telemetry;
  private @Nullable Setup setup;
  private int loads;
  private boolean loadedWarm;
  private boolean moved;
  private boolean frozen;
  private int warmPrompt;
  private int warmStreams;
  private long drafted;
  private long accepted;
  private CacheUse cacheUse = CacheUse.NONE;

  ComparedServer(Side side, Supplier<ServerHandle> starter, Path telemetryFolder) {
    this.side = side;
    this.starter = starter;
    this.telemetryFolder = telemetryFolder;
  }

  Side side() {
    return side;
  }

  String name() {
    return side == Side.CANDIDATE ? "the server under test" : "the reference";
  }

  /** How often it was started, also in vain. */
  int loads() {
    return loads;
  }

  boolean isUp() {
    return handle != null;
  }

  /**
   * The duration of a first load is compared only where it is known to have found the caches warm.
   */
  MeasuredStart measured(String mode, List<MeasuredStart.InCell> cells) {
    return new MeasuredStart(
        side,
        mode,
        server().loadSeconds(),
        setup(),
        cells.stream()
            .filter(each -> loadedWarm || each.cell().metric() != Metric.STARTUP_MS)
            .toList());
  }

  void start() {
    loads++;
    handle = starter.get();
    loadedWarm =
        setup != null
            || handle
                .server()
                .process()
                .filter(process -> DiskUse.isNegligible(process.pids()))
                .isPresent();
    warmPrompt = 0;
    warmStreams = 0;
    frozen = false;
    Setup now = handle.server().setup();
    moved = setup != null && !sameLayout(setup.facts(), now.facts());
    setup = now;
  }

  /** Notes a warm-up of that size. Returns false if this start has had as large a one. */
  boolean warmsUpFor(int prompt, int streams) {
    boolean larger = prompt > warmPrompt || streams > warmStreams;
    warmPrompt = Math.max(warmPrompt, prompt);
    warmStreams = Math.max(warmStreams, streams);
    return larger;
  }

  /** Whether this start placed the model otherwise than the last, as --fit does when crowded. */
  boolean moved() {
    return moved;
  }

  /**
   * vLLM and SGLang give their cache whatever memory is free, so a crowded start gets a small one.
   */
  private static boolean sameLayout(ServerFacts was, ServerFacts now) {
    return layout(was).equals(layout(now))
        && (was.engine() == null
            || now.engine() == null
            || !was.engine().hasOtherCacheSizeThan(now.engine()));
  }

  private static List<@Nullable Object> layout(ServerFacts facts) {
    return Arrays.asList(facts.layersOffloaded(), facts.gpuMib(), facts.contextPerSlot());
  }

  void stop() {
    try (ServerHandle running = handle;
        Telemetry sensors = telemetry) {
      handle = null;
      telemetry = null;
    }
  }

  /** An idle server's threads may spin, and take cores from the one that is being timed. */
  void freeze() {
    frozen = server().process().map(ServerProcess::freeze).orElse(false);
  }

  void thaw() {
    server().process().ifPresent(ServerProcess::thaw);
    frozen = false;
  }

  boolean frozen() {
    return frozen;
  }

  /** Lets the server run for that work only. */
  <T> T awake(Supplier<T> work) {
    boolean wasFrozen = frozen;
    if (wasFrozen) {
      server().process().ifPresent(ServerProcess::thaw);
    }
    T result;
    try {
      result = work.get();
    } catch (TokenbandException e) {
      throw server().explain(e);
    }
    if (wasFrozen) {
      freeze();
    }
    return result;
  }

  void ifUp(Consumer<ServerHandle> work) {
    if (isUp()) {
      var unused =
          awake(
              () -> {
                work.accept(handle());
                return this;
              });
    }
  }

  /**
   * Ends a sample's verification, and turns a failed request into an error that names its cause.
   */
  Sample finish(Sampler sampler) {
    Sample sample = awake(sampler::finish);
    if (sample.failure() != null) {
      throw server().explain(sample.failure());
    }
    drafted += sample.drafted();
    accepted += sample.accepted();
    cacheUse = cacheUse.plus(sample.cacheUse());
    return sample;
  }

  /** Started on first use, since most comparisons need no sensor. */
  Telemetry telemetry() {
    if (telemetry == null) {
      telemetry = Telemetry.start(telemetryFolder);
      telemetry.watch(server().process().orElse(null));
    }
    return telemetry;
  }

  /** Whether it drafts tokens, or is of a kind that could do so without saying it. */
  boolean maySpeculate() {
    return drafted > 0
        || setup().build() == null
        || setup().facts().draftState().equals("loaded")
        || Boolean.TRUE.equals(setup().slotsSpeculate());
  }

  ServerHandle handle() {
    return requireNonNull(handle);
  }

  RunningServer server() {
    return handle().server();
  }

  /** Of the latest start. */
  Setup setup() {
    return requireNonNull(setup);
  }

  /** {@code earlier} stands in where this run has not started it. */
  SetupDifferences.Side describe(@Nullable Setup earlier) {
    return new SetupDifferences.Side(
        setup == null ? earlier : setup,
        null,
        drafted == 0 ? null : (double) accepted / drafted,
        cacheUse);
  }
}
