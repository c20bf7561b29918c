package dev.tokenband.internal.run;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.judge.BandJudge;
import dev.tokenband.internal.core.judge.SetupJudge;
import dev.tokenband.internal.core.judge.SetupProofs;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.plan.BuildExpectation;
import dev.tokenband.internal.core.plan.Expectations;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Numbers;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The receipt's keys on what was expected, and on what the log showed at ready. */
record SetupNotes(@Nullable Setup setup, Expectations expected, String readyAt) {

  @Nullable String band() {
    return expected.bands().isEmpty()
        ? null
        : expected.bands().stream().map(SetupNotes::describe).collect(joining("; "));
  }

  private static String describe(Band band) {
    return band.edges()
        + " "
        + band.metric().unit()
        + " ("
        + BandJudge.cellOf(band).describe()
        + (band.percentile() == 50 ? ", median" : ", p" + Numbers.plain(band.percentile()))
        + (Double.isNaN(band.floor()) ? "" : ", floor " + Numbers.plain(band.floor()))
        + (Double.isNaN(band.ceiling()) ? "" : ", ceiling " + Numbers.plain(band.ceiling()))
        + ")";
  }

  TestReceipt.@Nullable BuildArchProof buildArch() {
    if (setup == null) {
      return null;
    }
    List<Integer> archs = setup.facts().cudaArchs();
    String read = archs == null ? null : commas(archs);
    BuildExpectation build = expected.build();
    if (build == null) {
      return new TestReceipt.BuildArchProof(true, null, read, null, readAt(), "not expected");
    }
    Verdict verdict = SetupProofs.of(setup).build(build);
    String want =
        commas(
            Stream.of(build.archs(), build.includes(), build.cpu()).flatMap(List::stream).toList());
    return new TestReceipt.BuildArchProof(
        true, verdict.passed(), read, want, readAt(), verdict.message());
  }

  TestReceipt.@Nullable DraftHeadProof draftHead() {
    if (setup == null) {
      return null;
    }
    Optional<Verdict> verdict =
        Optional.ofNullable(expected.draft()).map(SetupProofs.of(setup)::draftHead);
    return new TestReceipt.DraftHeadProof(
        true,
        verdict.map(Verdict::passed).orElse(null),
        setup.facts().draftState(),
        setup.facts().proof().getOrDefault("draft", List.of()),
        readAt(),
        verdict.map(Verdict::message).orElse("not expected"));
  }

  @Nullable String placement() {
    return setup == null || setup.facts().placement() == null
        ? null
        : SetupJudge.describePlacement(setup.facts());
  }

  private String readAt() {
    return readyAt + " (phase ready), before any request is measured";
  }

  private static String commas(List<?> items) {
    return items.stream().map(String::valueOf).collect(joining(","));
  }
}
