package dev.tokenband.internal.frontend.builder;

import dev.tokenband.LlamaServer;
import dev.tokenband.OpenAiServer;
import dev.tokenband.internal.core.plan.ImagePlan;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.OpenAiPlan;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.server.llama.ModelChoice;
import dev.tokenband.internal.server.llama.gguf.SyntheticModels;
import dev.tokenband.internal.server.llama.install.Binaries;
import dev.tokenband.internal.support.TokenbandException;
import java.lang.annotation.Annotation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads a server: the one under test, or a reference. */
final class ServerReader {

  private final Settings settings;
  private final Placeholders placeholders;

  ServerReader(Settings settings, Placeholders placeholders) {
    this.settings = settings;
    this.placeholders = placeholders;
  }

  /** The annotation of the server under test. */
  static Annotation declaredIn(Declaration declared) {
    return Stream.of(LlamaServer.class, OpenAiServer.class)
        .<Annotation>flatMap(kind -> declared.get(kind).stream())
        .findFirst()
        .orElseThrow(
            () ->
                new TokenbandException(
                    "This test has Tokenband annotations but no server. Add @LlamaServer or @OpenAiServer to it or its class."));
  }

  ServerPlan read(Annotation server) {
    return server instanceof LlamaServer llama ? llama(llama) : openAi((OpenAiServer) server);
  }

  private LlamaPlan llama(LlamaServer server) {
    String binary = placeholders.text(server.binary());
    String release = placeholders.text(server.release());
    String model = placeholders.text(server.model());
    List<String> args = placeholders.words(server.args());
    ImagePlan image = image(server.image(), server.containerArgs());
    requireOneChoice(
        Stream.of(
            given("binary", binary), given("release", release), given("image", image.name())));
    if (!release.isEmpty()) {
      Binaries.validateRelease(release);
    }
    String fallback =
        ModelChoice.namedBy(args) ? "" : or(settings.model(), SyntheticModels.DEFAULT);
    if (SyntheticModels.isSpec(or(model, fallback))) {
      SyntheticModels.validate(or(model, fallback));
    }
    return new LlamaPlan(
        release.isEmpty() && !image.isGiven() ? or(binary, settings.binary()) : "",
        release,
        image,
        or(model, fallback),
        placeholders.text(server.label()),
        args,
        variables(server.env()),
        startup(server.startupSeconds()));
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
            image(server.image(), server.containerArgs()),
            placeholders.words(server.args()),
            variables(server.env()),
            startup(server.startupSeconds()));
    requireOneChoice(
        Stream.of(
            given("command", String.join(" ", plan.command())),
            given("image", plan.image().name())));
    Require.that(
        !plan.attached() || !plan.url().isEmpty(),
        "@OpenAiServer names no server. Give a url to attach to, or a command or an image to start.");
    Require.that(
        plan.stopCommand().isEmpty() || !plan.command().isEmpty(),
        "@OpenAiServer has a stopCommand but no command. Remove it: an attached server is never stopped, and an image's container is always removed.");
    Require.that(
        !plan.attached() || (plan.args().isEmpty() && plan.env().isEmpty()),
        "args and env apply only to a server that Tokenband starts, and this one is attached by its url. Remove them, or give a command, image, binary or release.");
    return plan;
  }

  private ImagePlan image(String name, String[] containerArgs) {
    return new ImagePlan(placeholders.text(name), placeholders.words(containerArgs));
  }

  private static Optional<String> given(String attribute, String value) {
    return value.isEmpty() ? Optional.empty() : Optional.of(attribute);
  }

  private static void requireOneChoice(Stream<Optional<String>> attributes) {
    List<String> given = attributes.flatMap(Optional::stream).toList();
    Require.that(
        given.size() < 2,
        "Both " + String.join(" and ", given) + " are given. They are one choice: remove one.");
  }

  /** Reads variables written as KEY=value. */
  private Map<String, String> variables(String[] templates) {
    List<String> assignments = placeholders.texts(templates);
    Map<String, String> variables = new TreeMap<>();
    for (String assignment : assignments) {
      String[] nameAndValue = assignment.split("=", 2);
      Require.that(
          nameAndValue.length == 2 && nameAndValue[0].matches("\\w+"),
          "Entry "
              + (assignments.indexOf(assignment) + 1)
              + " of env is no assignment. Write each one as KEY=value.");
      variables.put(nameAndValue[0], nameAndValue[1]);
    }
    return variables;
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
