package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.plan.Work;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import org.apache.commons.io.FilenameUtils;

/**
 * The {@code check} command that compares the set-ups on either side of a step.
 *
 * @param command empty where there is none
 * @param note why there is none, or what to do before running it
 */
record ConfirmingCheck(String command, String note) {
  private static final double USUAL_DETECT = 0.05;
  private static final double CHECKUP_DETECT = 0.1;

  static ConfirmingCheck of(
      ReportedTest slower, ReportedTest faster, TrendFigure figure, double size) {
    Setup suspect = slower.receipt().setup();
    Setup reference = faster.receipt().setup();
    if (suspect == null
        || reference == null
        || option(suspect).isEmpty()
        || !option(suspect).equals(option(reference))
        || !slower.receipt().kind().equals(faster.receipt().kind())) {
      return new ConfirmingCheck(
          "", "The check command cannot start both of these servers. Use @ExpectNoSlowerThan.");
    }
    boolean otherBuild =
        !slower.buildIdentity().equals(faster.buildIdentity())
            || (suspect.build() == null && !server(suspect).equals(server(reference)));
    List<String> sides = sides(suspect, reference);
    if (!otherBuild && sides.stream().noneMatch(word -> word.startsWith("--against-"))) {
      return new ConfirmingCheck(
          "",
          "The server's build, model, flags and variables stayed the same, so look at the machine or the test.");
    }
    boolean checkup = slower.changes().stream().anyMatch(change -> change.part() != null);
    if (!checkup && !sendsFreshPrompts(slower, figure.cell())) {
      return new ConfirmingCheck(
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
    List<String> words =
        new ArrayList<>(
            List.of(
                "--" + option,
                binary,
                option.equals("binary") ? "--against" : "--against-" + option,
                against));
    if (suspect.image() != null && !suspect.image().containerArgs().isEmpty()) {
      words.addAll(List.of("--container-args", Words.join(suspect.image().containerArgs())));
    }
    words.addAll(sides);
    words.addAll(checkup ? List.of("--checkup") : work(slower, figure));
    // The default --detect could let a step of about its own size pass, so ask for half the step.
    if (size < 1.2 * (checkup ? CHECKUP_DETECT : USUAL_DETECT)) {
      words.addAll(List.of("--detect", Numbers.fixed(Math.max(0.01, size / 2), 2)));
    }
    return new ConfirmingCheck("java -jar tokenband-cli.jar check " + Words.join(words), note);
  }

  private static boolean sendsFreshPrompts(ReportedTest run, Cell cell) {
    Work work = run.receipt().work();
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

  private static List<String> work(ReportedTest run, TrendFigure figure) {
    Cell cell = figure.cell();
    List<String> words = new ArrayList<>(List.of("--context", String.valueOf(cell.context())));
    run.receipt()
        .answerTokens()
        .ifPresent(tokens -> words.addAll(List.of("--tokens", String.valueOf(tokens))));
    if (cell.concurrency() > 1) {
      words.addAll(List.of("--concurrency", String.valueOf(cell.concurrency())));
    }
    words.addAll(List.of("--metrics", cell.metric().name().toLowerCase(Locale.ROOT)));
    if (figure.percentile() != null && figure.percentile() != 50) {
      words.addAll(List.of("--percentile", Numbers.plain(figure.percentile())));
    }
    return words;
  }
}
