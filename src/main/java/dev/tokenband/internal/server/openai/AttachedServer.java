package dev.tokenband.internal.server.openai;

import dev.tokenband.Fence;
import dev.tokenband.internal.core.result.FenceReport;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.Endpoint;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Somebody else's server. It is only ever sent requests. */
record AttachedServer(Endpoint endpoint, Setup setup, Secrets secrets) implements RunningServer {
  @Override
  public boolean attached() {
    return true;
  }

  @Override
  public Optional<ServerProcess> process() {
    return Optional.empty();
  }

  @Override
  public FenceReport fences() {
    String why =
        "an attached server is out of reach of fences; start it with command or @LlamaServer";
    return new FenceReport(Set.of(), new TreeMap<>(Map.of(Fence.NETNS, why, Fence.CGROUP, why)));
  }

  @Override
  public List<String> warnings() {
    URI base = endpoint.base();
    boolean exposed =
        !endpoint.apiKey().isEmpty()
            && base.getScheme().equalsIgnoreCase("http")
            && !base.getHost().matches("localhost|127(\\.\\d+){3}|\\[::1]");
    return exposed
        ? List.of("The API key travels unencrypted to " + base + "; use https.")
        : List.of();
  }

  @Override
  public double loadSeconds() {
    return 0;
  }

  @Override
  public TokenbandException explain(TokenbandException failure) {
    return secrets.mask(failure);
  }

  @Override
  public void close() {}
}
