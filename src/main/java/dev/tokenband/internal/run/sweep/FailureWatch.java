package dev.tokenband.internal.run.sweep;

import dev.tokenband.internal.core.result.FenceReport;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.server.launch.MemoryClaim;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.Endpoint;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Starts one side of a comparison, and remembers which failures were that side's. */
final class FailureWatch implements Supplier<ServerHandle> {
  private final Supplier<ServerHandle> starter;
  private final List<Throwable> failures = new CopyOnWriteArrayList<>();

  FailureWatch(Supplier<ServerHandle> starter) {
    this.starter = starter;
  }

  boolean caused(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(failures::contains);
  }

  @Override
  public ServerHandle get() {
    try {
      ServerHandle handle = starter.get();
      return handle.with(new WatchedServer(handle.server(), failures));
    } catch (TokenbandException e) {
      failures.add(e);
      throw e;
    }
  }

  /** A server is asked to explain each request that fails on it. */
  private record WatchedServer(RunningServer real, List<Throwable> failures)
      implements RunningServer {
    @Override
    public TokenbandException explain(TokenbandException failure) {
      TokenbandException explained = real.explain(failure);
      failures.add(explained);
      return explained;
    }

    @Override
    public MemoryClaim memory() {
      return real.memory();
    }

    @Override
    public Endpoint endpoint() {
      return real.endpoint();
    }

    @Override
    public Setup setup() {
      return real.setup();
    }

    @Override
    public Optional<ServerProcess> process() {
      return real.process();
    }

    @Override
    public FenceReport fences() {
      return real.fences();
    }

    @Override
    public List<String> warnings() {
      return real.warnings();
    }

    @Override
    public double loadSeconds() {
      return real.loadSeconds();
    }

    @Override
    public void close() {
      real.close();
    }
  }
}
