package dev.tokenband.internal.frontend.builder;

import dev.tokenband.LlamaServer;
import dev.tokenband.OpenAiServer;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.OpenAiPlan;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.server.llama.ModelChoice;
import dev.tokenband.internal.server.llama.gguf.SyntheticModels;
import dev.tokenband.internal.server.llama.install.Binaries;
import dev.tokenband.internal.support.TokenbandException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Reads the server under test. */
final class ServerReader {

  private final Settings settings;
  private final Placeholders placeholders;

  ServerReader(Settings settings, Placeholders placeholders) {
    this.settings = settings;
    this.placeholders = placeholders;
  }

  ServerPlan read(Declaration declared) {
    return declared
        .get(LlamaServer.class)
        .<ServerPlan>map(this::llama)
        .or(() -> declared.get(OpenAiServer.class).map(this::openAi))
        .orElseThrow(
            () ->
                new TokenbandException(
                    "This test has Tokenband annotations but no server. Add @LlamaServer or @OpenAiServer to it or its class."));
  }

  private LlamaPlan llama(LlamaServer server) {
    return llama(
        placeholders.text(server.binary()),
        placeholders.text(server.release()),
        placeholders.text(server.model()),
        placeholders.text(server.label()),
        placeholders.words(server.args()),
        variables(server.env()),
        startup(server.startupSeconds()));
  }

  LlamaPlan llama(
      String binary,
      String release,
      String model,
      String label,
      List<String> args,
      Map<String, String> env,
      Duration startup) {
    if (!binary.isEmpty() && !release.isEmpty()) {
      throw new TokenbandException(
          "Both binary and release are given. They are one choice: remove one.");
    }
    if (!release.isEmpty()) {
      Binaries.validateRelease(release);
    }
    String fallback =
        ModelChoice.namedBy(args) ? "" : or(settings.model(), SyntheticModels.DEFAULT);
    if (SyntheticModels.isSpec(or(model, fallback))) {
      SyntheticModels.validate(or(model, fallback));
    }
    return new LlamaPlan(
        release.isEmpty() ? or(binary, settings.binary()) : "",
        release,
        or(model, fallback),
        label,
        args,
        env,
        startup);
  }

  private OpenAiPlan openAi(OpenAiServer server) {
    OpenAiPlan plan =
        new OpenAiPlan(
            placeholders.text(server.url()),
            placeholders.text(server.model()),
            placeholders.text(server.label()),
            placeholders.text(server.apiKeyEnv()),
            placeholders.words(server.command()),
            placeholders.words(server.stopCommand()),
            startup(server.startupSeconds()));
    if (plan.url().isEmpty() && plan.command().isEmpty()) {
      throw new TokenbandException(
          "@OpenAiServer names no server. Give a url to attach to, or a command to start.");
    }
    if (plan.command().isEmpty() && !plan.stopCommand().isEmpty()) {
      throw new TokenbandException(
          "@OpenAiServer has a stopCommand but no command, and an attached server is never stopped. Remove it.");
    }
    return plan;
  }

  Map<String, String> variables(String[] assignments) {
    return LlamaPlan.variables(placeholders.texts(assignments));
  }

  private static Duration startup(int seconds) {
    if (seconds < 1) {
      throw new TokenbandException("startupSeconds is " + seconds + ". Give 1 or more.");
    }
    return Duration.ofSeconds(seconds);
  }

  static String or(String given, String otherwise) {
    return given.isEmpty() ? otherwise : given;
  }
}
