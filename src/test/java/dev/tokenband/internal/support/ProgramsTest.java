package dev.tokenband.internal.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

@DisabledOnOs(OS.WINDOWS)
@Timeout(60)
class ProgramsTest {
  private static final Duration LONG = Duration.ofSeconds(60);

  @Test
  void argumentsReachAProgramUnchanged() {
    List<String> command = List.of("printf", "[%s]", " a b ", "", "'\"", "${x}");

    assertThat(Programs.run(command, LONG).output()).isEqualTo("[ a b ][]['\"][${x}]");
  }

  @Test
  void aFailureKeepsItsExitCodeAndBothStreams() {
    Programs.Result result = Programs.run(List.of("sh", "-c", "echo a; echo b >&2; exit 3"), LONG);

    assertThat(result.exitCode()).isEqualTo(3);
    assertThat(result.output().lines()).containsExactlyInAnyOrder("a", "b");
  }

  @Test
  void theLimitEndsATreeThatIgnoresSigterm() {
    List<String> command = List.of("sh", "-c", "trap '' TERM; sleep 600 & echo $!; wait");

    Programs.Result result = Programs.run(command, Duration.ofSeconds(1));

    assertThat(result.timedOut()).isTrue();
    // A killed orphan that nobody has reaped yet has no command.
    assertThat(
            result.output().lines().flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream()))
        .allMatch(child -> child.info().command().isEmpty());
  }

  @Test
  void anInterruptEndsTheProgramAndIsNotSwallowed() {
    Thread.currentThread().interrupt();

    Throwable thrown = catchThrowable(() -> Programs.run(List.of("sleep", "600"), LONG));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(thrown).hasMessage("Interrupted while waiting for sleep.");
  }

  @Test
  void aMissingProgramIsNamed() {
    assertThatThrownBy(() -> Programs.run(List.of("./no-such-program"), LONG))
        .hasMessageStartingWith("Cannot run ./no-such-program");
  }

  @Test
  void innerQuotesSurviveTheCommandLineOfWindows() {
    assertThat(Programs.quotedForWindows("C:\\my models\\")).isEqualTo("C:\\my models\\");
    assertThat(Programs.quotedForWindows("{\"a\":\"b\\\"}"))
        .isEqualTo("\"{\\\"a\\\":\\\"b\\\\\\\"}\"");
  }
}
