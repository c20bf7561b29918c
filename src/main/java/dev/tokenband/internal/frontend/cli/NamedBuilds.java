package dev.tokenband.internal.frontend.cli;

import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.server.llama.install.ReleaseRange;
import dev.tokenband.internal.support.Words;
import java.io.File;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name the builds of a bisection. */
final class NamedBuilds {
  private static final String BUILD = "{build}";
  private static final int MOST_BUILDS = 100_000;

  @Option(
      names = "--good",
      paramLabel = "RELEASE",
      description = "The older llama.cpp release, such as 5649 or 7880:cuda.")
  private @Nullable String good;

  @Option(
      names = "--bad",
      paramLabel = "RELEASE",
      description = "The newer release, which is worse.")
  private @Nullable String bad;

  @Option(
      names = "--builds",
      split = ",",
      paramLabel = "BUILD",
      description = "Or releases, paths or tagged images, from the good one to the bad one.")
  private List<String> listed = List.of();

  @Option(
      names = "--command",
      paramLabel = "COMMAND",
      parameterConsumer = CheckOptions.NextWord.class,
      description =
          "An OpenAI-compatible server's command, with {port}, and with {build} for each of --builds.")
  private @Nullable String command;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "Where --command or the images will listen.")
  private @Nullable String url;

  /** From the good end to the bad one. */
  List<String> list(Settings settings) {
    NamedServers.requireText("--good", good, "a release such as 5649");
    NamedServers.requireText("--bad", bad, "a release such as 9222");
    Require.that(
        command == null || (command.contains(BUILD) && !listed.isEmpty()),
        "--command would start the same server at every step. Put {build} in it, and give --builds.");
    if (good != null && bad != null && listed.isEmpty()) {
      Require.that(
          NamedServers.isRelease(good) && NamedServers.isRelease(bad),
          "--good and --bad take llama.cpp's build numbers, such as 5649. List binaries or images with --builds.");
      return ReleaseRange.list(good, bad, MOST_BUILDS, settings.cache(), settings.offline());
    }
    Require.that(
        good == null && bad == null && !listed.isEmpty(),
        "Name the builds either with --good and --bad, or with --builds.");
    List<String> builds =
        listed.stream().map(String::strip).filter(name -> !name.isEmpty()).toList();
    Require.that(
        builds.size() >= 2,
        "--builds leaves nothing to search. Give at least a good and a bad one, with commas between them.");
    Require.that(
        Set.copyOf(builds).size() == builds.size(),
        "--builds names a build twice. Give each one once.");
    Require.that(
        command != null || builds.stream().map(NamedBuilds::isImage).distinct().count() == 1,
        "--builds mixes images with binaries or releases. Give one kind, and each image with its tag.");
    return builds;
  }

  boolean isRelease(String build) {
    return command == null && NamedServers.isRelease(build);
  }

  /** A path may hold a colon too, but then it exists, or begins as only a path can. */
  private static boolean isImage(String build) {
    return !NamedServers.isRelease(build)
        && build.matches("(?![A-Za-z]:[/\\\\])\\w\\S*:\\S+")
        && !new File(build).exists();
  }

  /** As {@code check} would name the two. */
  NamedServers pair(String underTest, String reference) {
    NamedServers servers = new NamedServers();
    servers.url = url;
    if (command != null) {
      servers.command = commandOf(command, underTest);
      servers.againstCommand = commandOf(command, reference);
    } else if (isImage(underTest)) {
      servers.image = underTest;
      servers.againstImage = reference;
    } else {
      servers.binary = underTest;
      servers.against = reference;
    }
    return servers;
  }

  private static String commandOf(String template, String build) {
    return Words.join(
        Words.split(template).stream().map(word -> word.replace(BUILD, build)).toList());
  }
}
