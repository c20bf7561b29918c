package dev.tokenband.internal.frontend.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Options;
import dev.tokenband.internal.core.plan.Require;
import java.io.File;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name the two servers of a comparison. */
final class NamedServers {
  private static final Pattern RELEASE = Pattern.compile("b?\\d+(:\\w+)?(@\\w+)?");

  @Option(
      names = "--binary",
      paramLabel = "SERVER",
      description = "The llama-server under test: a path, or a release such as 9222.")
  @Nullable String binary;

  @Option(
      names = "--command",
      paramLabel = "COMMAND",
      parameterConsumer = CheckOptions.NextWord.class,
      description = "Or an OpenAI-compatible server's command, with {port}, as one quoted word.")
  @Nullable String command;

  @Option(
      names = "--image",
      paramLabel = "IMAGE",
      description =
          "Or an image: of an OpenAI-compatible server if {port} or --url is given, else of llama-server.")
  @Nullable String image;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "Or a running server; or where --command or --image will listen.")
  @Nullable String url;

  @Option(
      names = "--against",
      paramLabel = "SERVER",
      description = "The reference: a path, a release, or the URL of a running server.")
  @Nullable String against;

  @Option(
      names = "--against-command",
      paramLabel = "COMMAND",
      parameterConsumer = CheckOptions.NextWord.class,
      description = "Or the reference's command.")
  @Nullable String againstCommand;

  @Option(
      names = "--against-image",
      paramLabel = "IMAGE",
      description = "Or the reference's image.")
  @Nullable String againstImage;

  @Option(
      names = "--against-model",
      paramLabel = "MODEL",
      description = "The reference's model, if it is another.")
  @Nullable String againstModel;

  @Option(
      names = "--against-args",
      paramLabel = "FLAGS",
      parameterConsumer = CheckOptions.NextWord.class,
      description = "The reference's flags, in place of --args.")
  @Nullable String againstArgs;

  @Option(
      names = "--against-env",
      paramLabel = "KEY=value",
      arity = "0..1",
      description = "The reference's variables, in place of --env. Alone, it means none.")
  @Nullable List<String> againstEnv;

  static boolean isRelease(String server) {
    return RELEASE.matcher(server).matches();
  }

  void requireBoth() {
    requireText("--binary", binary, "the path of a llama-server, or a release such as 9222");
    requireText("--against", against, "the path of a llama-server, or a release such as 9222");
    requireText("--command", command, "a server's command");
    requireText("--against-command", againstCommand, "a server's command");
    requireText("--image", image, "the name of an image");
    requireText("--against-image", againstImage, "the name of an image");
    requireText("--url", url, "the address of a server");
    Require.that(
        binary == null
            ? count(command, image) == 1 || count(command, image, url) == 1
            : count(command, image, url) == 0,
        "Name the server under test with one of --binary, --command, --image and --url.");
    Require.that(
        count(against, againstCommand, againstImage) == 1,
        "Name the reference with one of --against, --against-command and --against-image.");
  }

  /**
   * A llama-server that is missing or does not start may be one broken commit. Any other name is a
   * mistake.
   */
  boolean mayBeABrokenBuild() {
    return binary == null
        || new File(binary).isFile()
        || binary.matches(".*[/\\\\](llama-)?server(\\.exe)?");
  }

  private static long count(@Nullable String... options) {
    return Stream.of(options).filter(Objects::nonNull).count();
  }

  /** A script passes an empty word for a variable that it lacks. */
  static void requireText(String option, @Nullable String value, String what) {
    Require.that(value == null || !value.isBlank(), option + " is empty. Give " + what + ".");
  }

  boolean onlyTheReferenceIsAnImage() {
    return image == null && againstImage != null;
  }

  void declareReference(Options.OfExpectNoSlowerThan comparison) {
    comparison.model(requireNonNullElse(againstModel, ""));
    if (against == null) {
      comparison
          .command(requireNonNullElse(againstCommand, ""))
          .image(requireNonNullElse(againstImage, ""));
    } else if (against.matches("(?i)https?://.*")) {
      Require.that(
          againstArgs == null && againstEnv == null,
          "A running server takes no --against-args or --against-env. Remove them.");
      comparison.url(against);
    } else if (isRelease(against)) {
      comparison.release(against);
    } else {
      comparison.binary(against);
    }
    if (againstArgs != null) {
      comparison.args(againstArgs);
    }
    if (againstEnv != null) {
      comparison.env(
          againstEnv.stream().filter(variable -> !variable.isEmpty()).toArray(String[]::new));
    }
  }
}
