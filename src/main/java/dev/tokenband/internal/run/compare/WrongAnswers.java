package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.judge.AnswerJudge;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.result.AnswerRecord;
import dev.tokenband.internal.run.answers.AnswerGuard;
import dev.tokenband.internal.run.answers.AnswerSheet;
import dev.tokenband.internal.run.answers.AnswerStandard;
import dev.tokenband.internal.run.answers.Examination;
import dev.tokenband.internal.server.launch.ServerHandle;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a server's answers differ from the reference's, which it asks for when they are
 * first needed.
 */
final class WrongAnswers implements Supplier<Predicate<ServerHandle>> {
  private final Examination examination;
  private final AnswerGuard guard;
  private final Supplier<ServerHandle> reference;
  private @Nullable AnswerSheet expected;

  WrongAnswers(Examination examination, AnswerStandard standard, Supplier<ServerHandle> reference) {
    this.examination = examination;
    this.reference = reference;
    guard = new AnswerGuard(examination, standard);
  }

  @Override
  public Predicate<ServerHandle> get() {
    if (expected == null) {
      try (ServerHandle good = reference.get()) {
        expected = AnswerGuard.record(examination, good, true);
      }
    }
    AnswerSheet sheet = expected;
    return server -> {
      AnswerRecord found = guard.holdAgainst(sheet, server);
      Require.that(
          found.basis() != AnswerRecord.Basis.NONE,
          "Its answers were " + new AnswerJudge(found).summary() + ".");
      return found.failed();
    };
  }
}
