package dev.tokenband.internal.frontend.junit;

import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.LlamaServer;
import dev.tokenband.OpenAiServer;
import dev.tokenband.internal.core.plan.ComparisonPlan;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.OpenAiPlan;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.server.llama.ModelChoice;
import dev.tokenband.internal.server.llama.gguf.SyntheticModels;
import dev.tokenband.internal.server.llama.install.Binaries;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.Words;
import java.lang.annotation.Annotation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the server under test, and the reference that it is compared with. */
final class ServerReader {

  private final Settings settings;
  private final Placeholders placeholders;

  ServerReader(Settings settings, Placeholders placeholders) {
    this.settings = settings;
    this.placeholders = placeholders;
  }

  ServerPlan read(Annotations annotations) {
    Annotation server =
        annotations
            .nearestOf(Set.of(LlamaServer.class, OpenAiServer.class))
            .orElseThrow(
                () ->
                    new TokenbandException(
                        "This test has Tokenband annotations but no server. Add @LlamaServer or @OpenAiServer to it or its class."));
    return server instanceof LlamaServer llama ? llama(llama) : openAi((OpenAiServer) server);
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

  private LlamaPlan llama(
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

  ComparisonPlan comparison(ExpectNoSlowerThan expected, ServerPlan underTest) {
    String binary = placeholders.text(expected.binary());
    String release = placeholders.text(expected.release());
    String url = placeholders.text(expected.url());
    String model = placeholders.text(expected.model());
    Optional<List<String>> args = given(expected.args()).map(placeholders::words);
    Optional<Map<String, String>> env = given(expected.env()).map(this::variables);
    boolean otherBuild = !binary.isEmpty() || !release.isEmpty();
    if (otherBuild && !url.isEmpty()) {
      throw new TokenbandException(
          "@ExpectNoSlowerThan has a url and a binary or release. They are one choice: keep one.");
    }

    ServerPlan reference;
    if (url.isEmpty() && underTest instanceof LlamaPlan own) {
      reference =
          llama(
              otherBuild ? binary : own.binary(),
              otherBuild ? release : own.release(),
              or(model, own.model()),
              "",
              args.orElse(own.args()),
              env.orElse(own.env()),
              own.startup());
    } else if (otherBuild) {
      reference =
          llama(
              binary,
              release,
              model,
              "",
              args.orElse(List.of()),
              env.orElse(Map.of()),
              underTest.startup());
    } else if (args.isPresent() || env.isPresent()) {
      throw new TokenbandException(
          "@ExpectNoSlowerThan args and env apply only to a llama-server that it starts. Remove them, or give a binary or release.");
    } else {
      reference = attached(url, model, underTest);
    }

    List<String> differences = new ArrayList<>();
    Stream.of(
            List.of("binary ", binary),
            List.of("release ", release),
            List.of("", url),
            List.of("model ", model))
        .filter(part -> !part.get(1).isEmpty())
        .forEach(part -> differences.add(String.join("", part)));
    args.map(reference.secrets()::mask)
        .ifPresent(
            words -> differences.add(words.isEmpty() ? "no flags" : "flags " + Words.join(words)));
    env.ifPresent(
        set ->
            differences.add(set.isEmpty() ? "no env" : "env " + String.join(", ", set.keySet())));
    return new ComparisonPlan(
        reference,
        or(String.join(" with ", differences), "itself"),
        expected.detect(),
        List.of(expected.metrics()),
        expected.budgetSeconds());
  }

  private static OpenAiPlan attached(String url, String model, ServerPlan underTest) {
    if (!(underTest instanceof OpenAiPlan own)) {
      return new OpenAiPlan(url, model, "", "", List.of(), List.of(), underTest.startup());
    }
    return url.isEmpty()
        ? new OpenAiPlan(
            own.url(),
            or(model, own.model()),
            "",
            own.apiKeyEnv(),
            own.command(),
            own.stopCommand(),
            own.startup())
        : new OpenAiPlan(
            url, or(model, own.model()), "", own.apiKeyEnv(), List.of(), List.of(), own.startup());
  }

  private static Optional<String[]> given(String[] values) {
    return List.of(values).equals(List.of(ExpectNoSlowerThan.SAME))
        ? Optional.empty()
        : Optional.of(values);
  }

  private Map<String, String> variables(String[] assignments) {
    return LlamaPlan.variables(placeholders.texts(assignments));
  }

  private static Duration startup(int seconds) {
    if (seconds < 1) {
      throw new TokenbandException("startupSeconds is " + seconds + ". Give 1 or more.");
    }
    return Duration.ofSeconds(seconds);
  }

  private static String or(String given, String otherwise) {
    return given.isEmpty() ? otherwise : given;
  }
}
