package dev.tokenband.internal.run.answers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.plan.AnswerPlan;
import dev.tokenband.internal.core.result.AnswerRecord;
import dev.tokenband.internal.core.result.AnswerRecord.Basis;
import dev.tokenband.internal.server.llama.install.Binaries;
import dev.tokenband.testing.AnsweringServer;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.TrainedModel;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The limits on trained weights. AnswersBenchmark has more changes. */
@NeedsServer
@Tag("trained")
class TrainedAnswersTest {
  @TempDir static Path folder;
  private static AnswerSheet reference;

  private static AnsweringServer server(String flags) {
    return new AnsweringServer(Binaries.DEFAULT_RELEASE, TrainedModel.of("Q8_0"), flags);
  }

  @BeforeAll
  static void recordTheReference() {
    reference = server("").record(folder);
  }

  @Test
  void otherKernelsAreRounding() {
    AnswerRecord found =
        server("-fa off").holdAgainst(reference, new AnswerPlan(true, Double.NaN), folder);

    assertThat(found.basis()).isEqualTo(Basis.BOTH_SIDES);
    assertThat(found.headline().orElseThrow().divergence()).isPositive();
    assertThat(found.failed()).isFalse();
  }

  @Test
  void aFourBitCacheIsMoreThanRoundingButNotBroken() {
    AnswerRecord found =
        server("-ctk q4_0 -ctv q4_0").holdAgainst(reference, AnswerPlan.USUAL, folder);

    assertThat(found.beyondRounding()).isTrue();
    assertThat(found.failed()).isFalse();
  }

  @Test
  void wrongPositionsAreBroken() {
    assertThat(
            server("--rope-freq-base 100")
                .holdAgainst(reference, AnswerPlan.USUAL, folder)
                .failed())
        .isTrue();
  }
}
