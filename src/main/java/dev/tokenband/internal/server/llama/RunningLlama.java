package dev.tokenband.internal.server.llama;

import dev.tokenband.internal.core.result.FenceReport;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.host.fence.FencedLaunch;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.server.launch.ExitDiagnosis;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.server.llama.gguf.ModelFile;
import dev.tokenband.internal.server.llama.install.ServerBinary;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.Endpoint;
import dev.tokenband.internal.support.http.Http;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A llama-server that we started, ready for requests.
 *
 * @param alias the name that its replies must carry; empty where the user chose one
 * @param loadedModel the model that it says it has loaded
 */
public record RunningLlama(
    Endpoint endpoint,
    Setup setup,
    ServerProcess tree,
    FenceReport fences,
    List<String> warnings,
    double loadSeconds,
    Path log,
    FencedLaunch launch,
    ModelFile model,
    ServerBinary binary,
    String alias,
    Path loadedModel)
    implements RunningServer {
  static final List<String> CHECKS =
      List.of("server and model", "prompt", "cache", "token ids", "recount", "clock");

  Http http() {
    return new Http(endpoint);
  }

  @Override
  public Optional<ServerProcess> process() {
    return Optional.of(tree);
  }

  @Override
  public TokenbandException explain(TokenbandException failure) {
    return ExitDiagnosis.explain(tree, log, failure);
  }

  @Override
  public void close() {
    launch.close();
  }
}
