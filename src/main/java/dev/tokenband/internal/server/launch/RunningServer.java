package dev.tokenband.internal.server.launch;

import dev.tokenband.internal.core.result.FenceReport;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.Endpoint;
import java.util.List;
import java.util.Optional;

/** A server that is ready for requests. */
public interface RunningServer extends AutoCloseable {
  Endpoint endpoint();

  Setup setup();

  /** Empty for an attached server. */
  Optional<ServerProcess> process();

  /** NETNS and CGROUP, as checked at ready. */
  FenceReport fences();

  /** Flags without effect, unused vector instructions, and the like. */
  List<String> warnings();

  /** From the start of the process until it was ready; 0 for an attached server. */
  double loadSeconds();

  /** A failed request in terms of its cause: if the server died, how, with its last log lines. */
  TokenbandException explain(TokenbandException failure);

  /** Stops a started server; an attached one is left alone. Safe to call twice. */
  @Override
  void close();
}
