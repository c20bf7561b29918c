package dev.tokenband.internal.run.checkup;

import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.core.stats.Standing;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.scenario.Chats;
import dev.tokenband.internal.measure.scenario.Scenario;
import dev.tokenband.internal.support.Numbers;
import java.util.ArrayList;
import java.util.List;

/** The annotations of a test that gates just one finding of a check-up. */
final class GateSnippet {
  // A test that sends this many requests to each start ages the server about as a check-up does.
  private static final int LONG_LIFE_TURNS = 40;

  private GateSnippet() {}

  static List<String> of(CheckupPart part, Experiment experiment, Standing finding) {
    Scenario scenario = experiment.scenario();
    List<String> lines = new ArrayList<>(List.of("@Test", "@Context(" + scenario.context() + ")"));
    String request =
        part == CheckupPart.STRUCTURED
            ? ", request = \"{\\\"json_schema\\\":"
                + ClientRequests.SCHEMA.replace("\"", "\\\"")
                + "}\""
            : "";
    lines.add("@Workload(tokens = " + scenario.longestAnswer() + request + ")");
    if (scenario instanceof Chats chats) {
      lines.add(
          "@Conversation(turns = %s, messageTokens = %s, users = %s)"
              .formatted(chats.turns(), chats.messageTokens(), chats.users()));
    } else if (part == CheckupPart.LATE) {
      lines.add("@Conversation(turns = 2, messageTokens = 8, users = " + LONG_LIFE_TURNS / 2 + ")");
    } else if (experiment.load().overlapping()) {
      lines.add("@Concurrency(" + experiment.load().streams() + ")");
    }
    Question question = finding.question();
    lines.add(
        "@ExpectNoSlowerThan(/* this test's reference, */ metrics = Metric.%s, detect = %s%s)"
            .formatted(
                finding.cell().metric(),
                Numbers.fixed(Math.min(0.9, question.size()), 2),
                question.asksForMean()
                    ? ""
                    : ", percentile = " + Numbers.plain(question.percentile())));
    lines.add("void " + part.key() + "KeepsUp() {}");
    return lines;
  }
}
