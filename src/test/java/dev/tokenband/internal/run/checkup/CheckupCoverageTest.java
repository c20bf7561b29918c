package dev.tokenband.internal.run.checkup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Checkup;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.OpenAiServer;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.StandIn;
import java.nio.file.Path;
import java.util.Collections;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What becomes of a part that a server does not do. No real server here can be made to fail so. */
@NeedsServer
class CheckupCoverageTest {
  @TempDir Path output;

  private final StandIn server = new StandIn(StandIn.Kind.VLLM);
  private final StandIn reference = new StandIn(StandIn.Kind.VLLM);

  @OpenAiServer(url = "${url}", model = StandIn.MODEL)
  @Checkup(only = "${only}")
  static class Suite {
    @Test
    void alone() {}

    @Test
    @ExpectNoSlowerThan(url = "${reference}", detect = 0.9)
    void compared() {}
  }

  @AfterEach
  void stop() {
    server.close();
    reference.close();
  }

  private Gate.Result run(String test, String parts) {
    return new Gate(Suite.class, output)
        .set("url", server.url())
        .set("reference", reference.url())
        .set("only", parts)
        .run(test);
  }

  @Test
  void whatIsPlainlyBeyondAServerIsNamed() {
    server.tokensPerSecond = 400;

    TestReceipt receipt = run("alone", "short structured options idle").passed().receipt();

    assertThat(receipt.warnings())
        .contains(
            "Not covered: structured output, since the request demands JSON, but the answer is none, so the server ignores that field",
            "Not covered: probabilities and penalties, since the answer has no probabilities",
            "Not covered: an idle server, since an attached server's process is out of reach");
    assertThat(receipt.series())
        .extracting(series -> series.cell().part())
        .containsOnly("short answers");
    assertThat(run("alone", "idle").error()).startsWith("VOID check-up: no part can be measured");
  }

  @Test
  void anAdapterIsAskedForByItsNameAndMustNotGetLost() {
    server.tokensPerSecond = 400;
    reference.tokensPerSecond = 400;
    server.adapter = "sql";
    assertThat(run("alone", "adapter").passed().receipt().series())
        .extracting(series -> series.cell().part())
        .containsOnly("an adapter");

    server.adapter = null;
    reference.adapter = "sql";
    assertThat(run("compared", "adapter").failure())
        .startsWith("REGRESSION check-up: an adapter works on ");
  }

  @Test
  void oneBusyAnswerOnEitherSideIsTriedAgain() {
    server.tokensPerSecond = 400;
    reference.tokensPerSecond = 400;
    server.chatStatuses.add(503);
    reference.chatStatuses.add(503);

    assertThat(run("compared", "route").passed().receipt().comparison().changes())
        .extracting(Comparison.Change::part)
        .containsOnly("the chat route");
  }

  @ParameterizedTest
  @CsvSource({
    "500, 500, the server under test",
    "503, 0, the server under test",
    "0, 503, the reference"
  })
  void aPartThatKeepsGoingWrongIsVoid(int own, int other, String where) {
    answerChats(server, own);
    answerChats(reference, other);

    assertThat(run("compared", "short route").error())
        .startsWith(
            "VOID check-up: the chat route cannot be judged, since it went wrong 3 times on "
                + where)
        .contains("skip = \"route\"");
  }

  @Test
  void aRefusalThatTheReferenceDoesNotGiveIsALostFeature() {
    answerChats(server, 404);

    assertThat(run("compared", "route").failure())
        .startsWith("REGRESSION check-up: the chat route works on ")
        .contains("answered 404");
  }

  private static void answerChats(StandIn standIn, int status) {
    standIn.chatStatuses.addAll(Collections.nCopies(status == 0 ? 0 : 100, status));
  }
}
