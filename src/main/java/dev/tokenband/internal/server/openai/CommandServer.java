package dev.tokenband.internal.server.openai;

import dev.tokenband.Fence;
import dev.tokenband.internal.core.result.FenceReport;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.server.launch.ExitDiagnosis;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.Endpoint;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * A server that a user's command started.
 *
 * @param contained whether it runs in a container, so that {@code tree} is only the client of the
 *     container's daemon, and its fences and counters say nothing about the server
 */
record CommandServer(
    Endpoint endpoint,
    Setup setup,
    ServerProcess tree,
    boolean contained,
    FenceReport fences,
    double loadSeconds,
    Path log)
    implements RunningServer {

  static CommandServer of(
      Endpoint endpoint,
      Setup setup,
      ServerProcess tree,
      boolean contained,
      double loadSeconds,
      Path log) {
    Map<Fence, String> missed = new TreeMap<>(tree.fences().missed());
    missed.put(
        Fence.NETNS, "a command's server listens on a TCP port; @LlamaServer can use a socket");
    if (contained) {
      missed.put(
          Fence.CGROUP,
          "a server with a stopCommand runs outside our cgroup; limit its container in command");
    }
    Set<Fence> held = missed.containsKey(Fence.CGROUP) ? Set.of() : Set.of(Fence.CGROUP);
    return new CommandServer(
        endpoint, setup, tree, contained, new FenceReport(held, missed), loadSeconds, log);
  }

  @Override
  public Optional<ServerProcess> process() {
    return contained ? Optional.empty() : Optional.of(tree);
  }

  @Override
  public List<String> warnings() {
    return setup.facts().warnings();
  }

  @Override
  public TokenbandException explain(TokenbandException failure) {
    return ExitDiagnosis.explain(tree, log, failure);
  }

  @Override
  public void close() {
    tree.close();
  }
}
