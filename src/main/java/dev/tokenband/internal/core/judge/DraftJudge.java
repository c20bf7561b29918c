package dev.tokenband.internal.core.judge;

import dev.tokenband.DraftHead;
import dev.tokenband.internal.core.plan.DraftExpectation;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Numbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Judges speculation from three witnesses: the log, /slots, and each request's draft_n. */
final class DraftJudge {
  private static final String SUBJECT = "draft head";

  private DraftJudge() {}

  /** {@code slots} is whether /slots says that it speculates, or null where it says nothing. */
  static Verdict atReady(DraftExpectation expected, ServerFacts facts, @Nullable Boolean slots) {
    List<String> proof = new ArrayList<>(SetupJudge.quotes(facts, "draft"));
    if (slots != null) {
      proof.add("/slots: speculative = " + slots);
    }
    return judge(expected, facts, slots).followedBy(proof);
  }

  private static Verdict judge(
      DraftExpectation expected, ServerFacts facts, @Nullable Boolean slots) {
    String wanted =
        "expected "
            + expected.state()
            + (expected.type().isEmpty() ? "" : " as " + expected.type());
    Boolean logged =
        facts.draftState().equals("unknown") ? null : facts.draftState().equals("loaded");
    Boolean speculates = logged != null ? logged : slots;
    if (speculates == null) {
      return voided(
          wanted
              + ", but neither the log nor /slots says whether the server speculates. "
              + SetupJudge.moreLog(facts));
    }
    if (slots != null && !slots.equals(speculates)) {
      return voided(
          wanted
              + ", but the log and /slots contradict each other. Check that the log is this server's.");
    }
    String type = facts.draftType();
    String found =
        speculates
            ? "loaded" + (type == null ? "" : " as " + type)
            : facts.draftState().equals("refused") ? "refused by the server" : "no speculation";
    if (speculates != (expected.state() == DraftHead.LOADED)) {
      return Verdict.of(Outcome.REGRESSION, SUBJECT, found + ", " + wanted);
    }
    if (!facts.shownReady() && slots == null) {
      return voided(wanted + ", but the log does not show a server that became ready.");
    }
    if (!expected.type().isEmpty()) {
      if (type == null) {
        return voided(
            wanted + ", but the log does not name the type. " + SetupJudge.moreLog(facts));
      }
      if (!types(type).containsAll(types(expected.type()))) {
        return Verdict.of(Outcome.REGRESSION, SUBJECT, found + ", " + wanted);
      }
    }
    return Verdict.of(Outcome.PASS, SUBJECT, found);
  }

  /** Builds spell the same type in several ways. */
  private static List<String> types(String list) {
    return Arrays.stream(list.toLowerCase(Locale.ROOT).replace('_', '-').split(",", -1))
        .map(
            type ->
                switch (type.strip()) {
                  case "draft", "draft-model" -> "draft-simple";
                  case "mtp" -> "draft-mtp";
                  default -> type.strip();
                })
        .toList();
  }

  /** Judges the sums of draft_n and draft_n_accepted over the measured requests. */
  static Verdict afterRuns(DraftExpectation expected, long drafted, long accepted) {
    String subject = "drafting";
    if (accepted < 0 || accepted > drafted) {
      return Verdict.of(
          Outcome.VOID,
          subject,
          "the server reports "
              + accepted
              + " accepted of "
              + drafted
              + " drafted tokens, which cannot be");
    }
    if (expected.state() == DraftHead.REFUSED) {
      return drafted == 0
          ? Verdict.of(Outcome.PASS, subject, "no token was drafted")
          : Verdict.of(
              Outcome.REGRESSION,
              subject,
              "draft_n shows " + drafted + " drafted tokens, expected REFUSED");
    }
    double least = expected.minAcceptance();
    if (drafted == 0) {
      String advice =
          "Ask for more tokens, lower --spec-draft-p-min, or give n-gram types a corpus that repeats.";
      return Double.isNaN(least)
          ? Verdict.of(Outcome.PASS, subject, "no token was drafted")
              .warnedBy(
                  "The draft head is loaded but drafted nothing, so the speeds do not reflect it. "
                      + advice)
          : Verdict.of(
              Outcome.VOID,
              subject,
              "no token was drafted, so there is no acceptance to judge. " + advice);
    }
    double share = (double) accepted / drafted;
    String detail =
        Numbers.percent(share, 1)
            + " accepted ("
            + accepted
            + " of "
            + drafted
            + " drafted tokens)";
    return share < least
        ? Verdict.of(
            Outcome.REGRESSION,
            subject,
            detail + ", expected at least " + Numbers.percent(least, 1))
        : Verdict.of(Outcome.PASS, subject, detail);
  }

  private static Verdict voided(String detail) {
    return Verdict.of(Outcome.VOID, SUBJECT, detail);
  }
}
