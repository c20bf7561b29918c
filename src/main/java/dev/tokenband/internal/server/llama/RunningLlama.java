package dev.tokenband.internal.server.llama;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.result.FenceReport;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.host.fence.FencedLaunch;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.server.launch.ExitDiagnosis;
import dev.tokenband.internal.server.launch.MemoryClaim;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.server.llama.gguf.ModelFile;
import dev.tokenband.internal.server.llama.install.ServerBinary;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.Endpoint;
import dev.tokenband.internal.support.http.Http;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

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
    Optional<ServerBinary> binary,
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
    return tree.unmetered().isPresent() ? Optional.empty() : Optional.of(tree);
  }

  @Override
  public boolean sizedForTheTest() {
    return setup.command().contains("--ctx-size") && !setup.flags().contains("--ctx-size");
  }

  @Override
  public MemoryClaim memory() {
    return WeightMemory.of(setup);
  }

  /** An unknown cache type counts as the smallest, since too high a ceiling voids no honest run. */
  @Override
  public Optional<Boolean> hasExperts() {
    return Optional.of(model.hasExperts());
  }

  @Override
  public OptionalLong bytesPerToken(int context) {
    ServerFacts facts = setup.facts();
    return OptionalLong.of(
        model.weightBytesPerToken()
            + model.kvBytesPerToken(
                context,
                requireNonNullElse(facts.keyCacheType(), "q4_0"),
                requireNonNullElse(facts.valueCacheType(), "q4_0")));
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
