package dev.tokenband.internal.results.report;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** When this build began, as all its Surefire forks see it. Older receipts are leftovers. */
final class BuildStart {
  private static final Pattern SUREFIRE_FORK = Pattern.compile("surefire\\.?booter");
  private static final Pattern JAVA = Pattern.compile("(.*[/\\\\])?javaw?(\\.exe)?");

  private BuildStart() {}

  static Instant find() {
    Instant jvmStart = Instant.ofEpochMilli(ManagementFactory.getRuntimeMXBean().getStartTime());
    boolean forked = SUREFIRE_FORK.matcher(System.getProperty("sun.java.command", "")).find();
    return (forked ? mavenStart() : Optional.<Instant>empty())
        .map(start -> start.plus(clockError(jvmStart)))
        .filter(jvmStart::isAfter)
        .orElse(jvmStart);
  }

  /**
   * Linux dates a process up to a second too early, where the last build's last receipt may lie.
   */
  private static Duration clockError(Instant jvmStart) {
    return Duration.between(
        ProcessHandle.current().info().startInstant().orElse(jvmStart), jvmStart);
  }

  /**
   * Finds Maven above the shell that started this fork. The Maven daemon is ignored: it is older
   * than the build.
   */
  private static Optional<Instant> mavenStart() {
    return Stream.iterate(
            ProcessHandle.current().parent(),
            Optional::isPresent,
            process -> process.flatMap(ProcessHandle::parent))
        .map(process -> process.orElseThrow().info())
        .filter(info -> JAVA.matcher(info.command().orElse("")).matches())
        .findFirst()
        .filter(info -> !info.commandLine().orElse("").contains("-Dmvnd.home"))
        .flatMap(ProcessHandle.Info::startInstant);
  }
}
