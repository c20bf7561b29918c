package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.result.Machine;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.UserPaths;
import dev.tokenband.internal.support.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One named line about a set-up, or the log lines that prove something. */
record SetupDetail(String name, String text) {
  static List<SetupDetail> setup(ReportedTest test) {
    TestReceipt receipt = test.receipt();
    List<SetupDetail> facts = new ArrayList<>();
    facts.add(new SetupDetail("test", receipt.test()));
    facts.add(new SetupDetail("started", FigureText.time(test.started())));
    facts.add(new SetupDetail("machine", describe(receipt.machine())));
    facts.add(new SetupDetail("fences held", String.join(", ", receipt.fencesHeld())));
    receipt
        .fencesMissed()
        .forEach((fence, why) -> facts.add(new SetupDetail("fence missed", fence + ": " + why)));
    if (receipt.setup() != null) {
      facts.addAll(server("", receipt.setup()));
    }
    if (receipt.comparison() != null && receipt.comparison().reference() != null) {
      facts.addAll(server("reference ", receipt.comparison().reference()));
    }
    facts.add(new SetupDetail("receipt", UserPaths.shown(test.file())));
    return facts.stream().filter(fact -> !fact.text().isEmpty()).toList();
  }

  static List<SetupDetail> proof(ServerFacts facts) {
    return facts.proof().entrySet().stream()
        .filter(topic -> !topic.getValue().isEmpty())
        .map(topic -> new SetupDetail(topic.getKey(), String.join("\n", topic.getValue())))
        .toList();
  }

  private static List<SetupDetail> server(String side, Setup setup) {
    Setup.Build build = setup.build();
    String env =
        setup.env().entrySet().stream()
            .map(v -> v.getKey() + "=" + Words.join(List.of(v.getValue())) + " ")
            .collect(joining());
    return List.of(
        new SetupDetail(
            side + "model", listed(Stream.of(setup.model().name(), setup.model().architecture()))),
        new SetupDetail(
            side + "build",
            build == null
                ? ""
                : listed(Stream.of(build.version(), build.origin(), setup.facts().backend()))),
        new SetupDetail(
            side + "image",
            setup.image() == null ? "" : setup.image().name() + ", " + setup.image().digest()),
        new SetupDetail(side + "URL", requireNonNullElse(setup.url(), "")),
        new SetupDetail(side + "command", env + Words.join(setup.command())),
        new SetupDetail(side + "verified by", String.join(", ", setup.checks())));
  }

  private static String describe(Machine machine) {
    Stream<String> host =
        Stream.of(
            machine.cpu(),
            Numbers.count(machine.cores(), "core"),
            FigureText.whole(machine.memoryMib() / 1024.0) + " GiB",
            machine.os());
    return listed(Stream.concat(host, machine.gpus().stream()));
  }

  private static String listed(Stream<@Nullable String> parts) {
    return parts.filter(Objects::nonNull).collect(joining(", "));
  }
}
