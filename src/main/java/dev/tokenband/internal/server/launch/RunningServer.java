package dev.tokenband.internal.server.launch;

import dev.tokenband.internal.core.result.FenceReport;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.Endpoint;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A server that is ready for requests. */
public interface RunningServer extends AutoCloseable {
  Endpoint endpoint();

  Setup setup();

  /** Whether it is somebody else's, so that each of our "starts" meets the same process. */
  default boolean attached() {
    return false;
  }

  /**
   * Whether we chose its context to suit the test, so that it says nothing about the deployment.
   */
  default boolean sizedForTheTest() {
    return false;
  }

  default MemoryClaim memory() {
    return MemoryClaim.UNKNOWN;
  }

  /** The bytes that decoding one token reads at that depth, where the model is known. */
  default OptionalLong bytesPerToken(int context) {
    return OptionalLong.empty();
  }

  /** Whether its model is a mixture of experts, where that is known. */
  default Optional<Boolean> hasExperts() {
    return Optional.empty();
  }

  /** Empty for a server that cannot be metered: one that is attached, or runs out of our sight. */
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
