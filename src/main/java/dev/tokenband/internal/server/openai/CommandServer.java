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

/** A server that a user's command or image started. */
record CommandServer(
    Endpoint endpoint,
    Setup setup,
    ServerProcess tree,
    FenceReport fences,
    double loadSeconds,
    Path log)
    implements RunningServer {

  static CommandServer of(
      Endpoint endpoint, Setup setup, ServerProcess tree, double loadSeconds, Path log) {
    Map<Fence, String> missed = new TreeMap<>(tree.fences().missed());
    missed.put(
        Fence.NETNS,
        "this server listens on a TCP port; a binary of @LlamaServer can use a socket");
    tree.unmetered().ifPresent(why -> missed.put(Fence.CGROUP, why));
    Set<Fence> held = missed.containsKey(Fence.CGROUP) ? Set.of() : Set.of(Fence.CGROUP);
    return new CommandServer(
        endpoint, setup, tree, new FenceReport(held, missed), loadSeconds, log);
  }

  @Override
  public Optional<ServerProcess> process() {
    return tree.unmetered().isPresent() ? Optional.empty() : Optional.of(tree);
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
