package dev.tokenband.internal.results.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.support.Programs;
import dev.tokenband.testing.OtherJvm;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;

/** This JVM stands for Maven, and a child of it for a Surefire fork. */
class BuildStartTest {
  static final class Fork {
    public static void main(String[] args) {
      System.out.println("start " + BuildStart.find());
    }
  }

  private static Instant startSeenBy(String argument) {
    List<String> command = OtherJvm.command(Fork.class, OtherJvm.QUICK_START);
    command.add(argument);
    String output = Programs.run(command, Duration.ofMinutes(2)).output();
    return Instant.parse(
        output.substring(output.lastIndexOf("start ") + "start ".length()).strip());
  }

  @Test
  void aForkCountsFromTheStartOfMaven() {
    Instant ownStart = ProcessHandle.current().info().startInstant().orElseThrow();

    Instant forked = Instant.now();

    // The system's own date for a process is too early.
    assertThat(startSeenBy("surefirebooter-1.jar")).isStrictlyBetween(ownStart, forked);
  }

  @Test
  void anyOtherJvmCountsFromItsOwnStart() {
    Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);

    assertThat(startSeenBy("ide")).isAfterOrEqualTo(before);
  }
}
