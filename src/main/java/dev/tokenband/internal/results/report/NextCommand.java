package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.plan.Work;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.server.launch.ChangedDefault;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * The commands that follow a slowdown between two set-ups.
 *
 * @param command the {@code check} that confirms it; empty where there is none
 * @param note why there is none, or what to do before running it
 * @param cause the command that finds its cause; empty where there is none
 */
public record NextCommand(String command, String note, String cause) {
  private static final String JAR = "java -jar tokenband-cli.jar ";

  /**
   * What got worse.
   *
   * @param percentile null for the mean
   * @param options more of those that {@code check} needs to show it
   */
  public record Loss(
      Cell cell, @Nullable Double percentile, double size, boolean checkup, List<String> options) {}

  private NextCommand(String command, String note) {
    this(command, note, "");
  }

  static NextCommand of(ReportedTest slower, ReportedTest faster, TrendFigure figure, double size) {
    boolean checkup = slower.changes().stream().anyMatch(change -> change.part() != null);
    return of(
        slower.receipt(),
        slower.receipt().kind().equals(faster.receipt().kind()) ? faster.receipt().setup() : null,
        new Loss(figure.cell(), figure.percentile(), size, checkup, List.of()));
  }

  /** The last line of a failed comparison. Empty where no search could find anything. */
  public static Optional<String> afterComparison(TestReceipt receipt, Loss loss) {
    Setup suspect = receipt.setup();
    Setup reference = receipt.comparison() == null ? null : receipt.comparison().reference();
    if (suspect == null || reference == null || suspect.url() != null || reference.url() != null) {
      return Optional.empty();
    }
    String cause = of(receipt, reference, loss).cause();
    if (!cause.isEmpty()) {
      return Optional.of("To find the cause: " + cause);
    }
    return mayBeExplained(suspect, reference)
        ? Optional.of("To find the cause, add explain = true to @ExpectNoSlowerThan.")
        : Optional.empty();
  }

  private static boolean mayBeExplained(Setup suspect, Setup reference) {
    return (suspect.build() == null) == (reference.build() == null)
        && (settingsDiffer(suspect, reference)
            || !ChangedDefault.between(reference.facts(), suspect.facts()).isEmpty());
  }

  private static boolean settingsDiffer(Setup suspect, Setup reference) {
    return !suspect.flags().equals(reference.flags()) || !suspect.env().equals(reference.env());
  }

  private static NextCommand of(TestReceipt slower, @Nullable Setup reference, Loss loss) {
    Setup suspect = slower.setup();
    if (suspect == null
        || reference == null
        || option(suspect).isEmpty()
        || !option(suspect).equals(option(reference))
        || (suspect.build() == null) != (reference.build() == null)) {
      return new NextCommand(
          "", "The check command cannot start both of these servers. Use @ExpectNoSlowerThan.");
    }
    boolean otherBuild =
        !ReportedTest.buildIdentity(suspect).equals(ReportedTest.buildIdentity(reference))
            || (suspect.build() == null && !server(suspect).equals(server(reference)));
    List<String> sides = sides(suspect, reference);
    boolean sameSettings = sides.stream().noneMatch(word -> word.startsWith("--against-"));
    if (!otherBuild && sameSettings) {
      return new NextCommand(
          "",
          "The server's build, model, flags and variables stayed the same, so look at the machine or the test.");
    }
    if (!loss.checkup && !sendsFreshPrompts(slower, loss.cell)) {
      return new NextCommand(
          "", "The check command cannot send this traffic. Add @ExpectNoSlowerThan to the test.");
    }
    String binary = server(suspect);
    String against = server(reference);
    String note = "";
    if (otherBuild
        && binary.equals(against)
        && suspect.image() != null
        && reference.image() != null) {
      binary = byDigest(suspect.image());
      against = byDigest(reference.image());
    } else if (otherBuild && binary.equals(against)) {
      note =
          "Both builds were at "
              + binary
              + ". Put each in a folder of its own, and correct the two paths.";
      binary =
          "slower/"
              + FilenameUtils.getName(
                  suspect.command().isEmpty() ? "llama-server" : suspect.command().get(0));
      against = binary.replace("slower/", "faster/");
    }
    String option = option(suspect);
    List<String> words = new ArrayList<>();
    if (suspect.image() != null && !suspect.image().containerArgs().isEmpty()) {
      words.addAll(List.of("--container-args", Words.join(suspect.image().containerArgs())));
    }
    words.addAll(sides);
    words.addAll(loss.checkup ? List.of("--checkup") : work(slower, loss));
    words.addAll(loss.options);
    // The default --detect could let a step of about its own size pass, so ask for half the step.
    if (loss.size < 1.2 * (loss.checkup ? Question.CHECKUP_DETECT : Question.USUAL_DETECT)) {
      words.addAll(List.of("--detect", Numbers.fixed(Math.max(0.01, loss.size / 2), 2)));
    }
    String rest = " " + Words.join(words);
    String check =
        JAR
            + "check "
            + Words.join(
                List.of(
                    "--" + option,
                    binary,
                    option.equals("binary") ? "--against" : "--against-" + option,
                    against))
            + rest;

    String cause =
        range(suspect, reference)
            .filter(ends -> sameSettings)
            .map(ends -> JAR + "bisect " + ends + rest)
            .orElse(mayBeExplained(suspect, reference) ? check + " --explain" : "");
    return new NextCommand(check, note, cause);
  }

  /** The published releases that stand for both builds, where the suspect is the later one. */
  private static Optional<String> range(Setup suspect, Setup reference) {
    if (suspect.build() == null || suspect.image() != null) {
      return Optional.empty();
    }
    int good = buildNumber(reference);
    int bad = buildNumber(suspect);
    String backend = requireNonNullElse(suspect.facts().backend(), "").toLowerCase(Locale.ROOT);
    String release = suspect.build().release();
    // Only GitHub has most numbers, so a build of the user's own is looked for there.
    String suffix =
        release != null
            ? release.replaceFirst("^[^:@]*", "")
            : (backend.matches("cuda|vulkan|rocm|metal") ? ":" + backend : "") + "@github";
    return good > 1 && good < bad
        ? Optional.of("--good " + good + suffix + " --bad " + bad + suffix)
        : Optional.empty();
  }

  private static int buildNumber(Setup setup) {
    String release = setup.build() == null ? "" : requireNonNullElse(setup.build().release(), "");
    return release.matches("\\d.*")
        ? Integer.parseInt(release.replaceFirst("\\D.*", ""))
        : requireNonNullElse(setup.facts().build(), 0);
  }

  private static boolean sendsFreshPrompts(TestReceipt run, Cell cell) {
    Work work = run.work();
    return cell.concurrency() > 0 && (work == null || work.scenario().equals(Work.PROMPTS));
  }

  /** The option that names such a server. Empty for one that was attached, or had a fixed port. */
  private static String option(Setup setup) {
    if (setup.build() == null && !(setup.command().toString() + setup.env()).contains("{port}")) {
      return "";
    }
    if (setup.image() != null) {
      return "image";
    }
    return setup.build() == null ? "command" : "binary";
  }

  private static String server(Setup setup) {
    if (setup.image() != null) {
      return setup.image().name();
    }
    Setup.Build build = setup.build();
    return build == null
        ? Words.join(setup.command().subList(0, 1))
        : requireNonNullElse(build.release(), build.binary());
  }

  /** For a tag that has moved. An image that was never pulled has only its id. */
  private static String byDigest(Setup.Image image) {
    return image.digest().endsWith(image.id())
        ? image.id()
        : image.name().replaceFirst("(:[^/@]*)?(@.*)?$", "") + "@" + image.digest();
  }

  private static List<String> sides(Setup suspect, Setup reference) {
    List<String> words = new ArrayList<>(List.of("--model", model(suspect)));
    if (!model(suspect).equals(model(reference))) {
      words.addAll(List.of("--against-model", model(reference)));
    }
    if (!suspect.flags().isEmpty()) {
      words.addAll(List.of("--args", Words.join(suspect.flags())));
    }
    if (!suspect.flags().equals(reference.flags())) {
      words.addAll(List.of("--against-args", Words.join(reference.flags())));
    }
    new TreeMap<>(suspect.env())
        .forEach((key, value) -> words.addAll(List.of("--env", key + "=" + value)));
    if (!suspect.env().equals(reference.env())) {
      new TreeMap<>(reference.env())
          .forEach((key, value) -> words.addAll(List.of("--against-env", key + "=" + value)));
      if (reference.env().isEmpty()) {
        words.add("--against-env");
      }
    }
    return words;
  }

  /** An embedded model's name works on any machine, unlike its file in the cache. */
  private static String model(Setup setup) {
    Setup.Model model = setup.model();
    return model.path() == null || model.name().startsWith("synthetic:")
        ? model.name()
        : model.path();
  }

  private static List<String> work(TestReceipt run, Loss loss) {
    Cell cell = loss.cell;
    List<String> words = new ArrayList<>(List.of("--context", String.valueOf(cell.context())));
    run.answerTokens()
        .ifPresent(tokens -> words.addAll(List.of("--tokens", String.valueOf(tokens))));
    if (cell.concurrency() > 1) {
      words.addAll(List.of("--concurrency", String.valueOf(cell.concurrency())));
    }
    words.addAll(List.of("--metrics", cell.metric().name().toLowerCase(Locale.ROOT)));
    if (loss.percentile != null && loss.percentile != 50) {
      words.addAll(List.of("--percentile", Numbers.plain(loss.percentile)));
    }
    return words;
  }
}
