package dev.tokenband.internal.run.sweep;

import static dev.tokenband.internal.run.sweep.SimulatedTrials.speeds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.internal.support.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SweepJournalTest {
  private static final ToDoubleFunction<String> SPEEDS =
      speeds("-t 9", 0, "-t 4", 120.1, "-t 1", 30);
  private static final String START = "-t 2 --api-key hunter2";
  private static final String[] STAGES = {"-t 1|-t 9|-t 4", "-b 64"};

  @TempDir Path folder;

  private final SimulatedTrials whole = new SimulatedTrials(SPEEDS);
  private final SweepResult uninterrupted = whole.sweep(START, STAGES);

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 5, 6, 7, 8, 9, 10})
  void resumesWithoutRepeatingAStart(int finishedStarts) {
    killAfter(finishedStarts, "plan");
    SimulatedTrials rest = new SimulatedTrials(SPEEDS);

    assertThat(resume(rest, "plan")).isEqualTo(uninterrupted);
    assertThat(rest.starts).isEqualTo(whole.starts.subList(finishedStarts, whole.starts.size()));
  }

  @Test
  void resumesTwiceAndKeepsNoSecret() throws IOException {
    killAfter(3, "plan");
    killAfter(3, "plan");
    SimulatedTrials rest = new SimulatedTrials(SPEEDS);

    assertThat(resume(rest, "plan")).isEqualTo(uninterrupted);
    assertThat(rest.starts).hasSize(whole.starts.size() - 6);
    assertThat(Files.readString(file())).doesNotContain("hunter2");
  }

  /** Version 1 has two entries for a slow control, as long trials give. */
  @Test
  void aSlowControlAsksTheSameQuestionsHoweverManyStartsItTakes() throws IOException {
    assertThat(questionsOnASlowedMachine(0.5)).isEqualTo(questionsOnASlowedMachine(10));
  }

  private List<String> questionsOnASlowedMachine(double trialS) throws IOException {
    SimulatedTrials lab = new SimulatedTrials(SPEEDS);
    lab.trialS = trialS;
    lab.speed = flags -> lab.nowS == trialS ? 100 : 75;
    assertThat(resume(lab, "trials of " + trialS).record().voidFromRow()).isEqualTo(2);
    return Files.readAllLines(file()).stream().skip(1).map(line -> line.split(",", 2)[0]).toList();
  }

  @Test
  void aCrashJustBeforeTheKillIsTriedAgain() {
    killAfter(4, "plan");
    SimulatedTrials rest = new SimulatedTrials(SPEEDS);
    resume(rest, "plan");

    assertThat(rest.starts.get(0)).startsWith("-t 9");
  }

  @Test
  void aSweepInWhichNothingRanIsMeasuredAnew() {
    assertThatThrownBy(() -> resume(new SimulatedTrials(flags -> 0), "plan"))
        .hasMessageStartingWith("Neither the sweep's start nor any candidate");
    SimulatedTrials mended = new SimulatedTrials(SPEEDS);

    assertThat(resume(mended, "plan")).isEqualTo(uninterrupted);
    assertThat(mended.said).noneMatch(line -> line.contains("resumes"));
  }

  @Test
  void anotherIdentityOrAFinishedSweepStartsOver() {
    killAfter(6, "another binary");
    SimulatedTrials other = new SimulatedTrials(SPEEDS);
    resume(other, "plan");
    new SweepJournal(other, file(), "plan", Progress.SILENT).finish();
    SimulatedTrials again = new SimulatedTrials(SPEEDS);
    resume(again, "plan");

    assertThat(other.said.get(0)).contains("starts over");
    assertThat(other.starts).isEqualTo(whole.starts);
    assertThat(again.starts).isEqualTo(whole.starts);
  }

  @Test
  void damageCostsTimeButNeverChangesTheResult() throws IOException {
    killAfter(8, "plan");
    byte[] sound = Files.readAllBytes(file());
    Random random = new Random(6);
    for (int i = 0; i < 100; i++) {
      byte[] damaged =
          Arrays.copyOf(sound, i % 2 == 0 ? sound.length : 1 + random.nextInt(sound.length));
      if (i % 2 == 0) {
        damaged[random.nextInt(damaged.length)] = (byte) (i % 4 == 0 ? '7' : random.nextInt());
      }
      Files.write(file(), damaged);

      assertThat(resume(new SimulatedTrials(SPEEDS), "plan")).isEqualTo(uninterrupted);
    }
  }

  private void killAfter(int starts, String identity) {
    SimulatedTrials lab = new SimulatedTrials(SPEEDS);
    lab.speed =
        flags -> {
          if (lab.starts.size() > starts) {
            throw new CancellationException();
          }
          return SPEEDS.applyAsDouble(flags);
        };
    assertThatThrownBy(() -> resume(lab, identity)).isInstanceOf(CancellationException.class);
  }

  private SweepResult resume(SimulatedTrials lab, String identity) {
    return lab.sweep(new SweepJournal(lab, file(), identity, lab.said::add), START, STAGES);
  }

  private Path file() {
    return folder.resolve(SweepJournal.FILE_NAME);
  }
}
