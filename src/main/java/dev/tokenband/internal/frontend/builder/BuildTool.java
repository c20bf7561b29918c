package dev.tokenband.internal.frontend.builder;

import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.support.TextDecoding;
import java.io.IOException;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What differs when Gradle or Failsafe runs the tests, rather than Surefire. */
public final class BuildTool {
  /** The recipe sets this to the task's path, which also shows that -D options are passed on. */
  static final String GRADLE_TASK = "gradle.tokenband.task";

  static final String GRADLE_RECIPE =
      """
      Gradle passes no -D option on to tests, and skips an unchanged test task. Add to build.gradle.kts:
        tasks.withType<Test>().configureEach {
          systemProperties(gradle.startParameter.systemPropertiesArgs)
          systemProperty("gradle.tokenband.task", path)
          doNotTrackState("Gradle cannot see the server change")
          notCompatibleWithConfigurationCache("It would keep an earlier build's -D options")
          testLogging.showStandardStreams = true
          testLogging.setExceptionFormat("full")
        }""";

  private static final Pattern INTEGRATION_TEST =
      Pattern.compile("IT[A-Z].*|[^$]*IT(Case)?(\\$.*)?");

  private BuildTool() {}

  static boolean isGradle() {
    return System.getProperty("org.gradle.test.worker") != null;
  }

  static boolean isGradleWithoutRecipe() {
    return isGradle() && System.getProperty(GRADLE_TASK) == null;
  }

  /** The given settings, with the output under build/ where Gradle runs the tests. */
  public static Settings settings(Map<String, String> given) {
    Map<String, String> all = new TreeMap<>(given);
    if (isGradle() && all.getOrDefault(Settings.OUTPUT, "").isBlank()) {
      all.put(Settings.OUTPUT, "build/tokenband");
    }
    return Settings.from(all);
  }

  /** The command that runs one test method, even where the build leaves gates out by default. */
  static List<String> commandFor(String className, String method) {
    if (isGradle()) {
      boolean wrapped =
          Stream.iterate(Path.of("").toAbsolutePath(), Objects::nonNull, Path::getParent)
              .anyMatch(folder -> Files.exists(folder.resolve("gradlew")));
      return List.of(
          wrapped ? "./gradlew" : "gradle",
          System.getProperty(GRADLE_TASK, "test"),
          "--tests",
          className + "." + method);
    }
    String simpleName = className.substring(className.lastIndexOf('.') + 1);
    String selection = simpleName + "#" + method;
    return INTEGRATION_TEST.matcher(simpleName).matches() && pomUsesFailsafe()
        ? List.of(
            "mvn",
            "verify",
            "-Dit.test=" + selection,
            "-DexcludedGroups=",
            "-Dtest=none",
            "-Dsurefire.failIfNoSpecifiedTests=false")
        : List.of("mvn", "test", "-Dtest=" + selection, "-DexcludedGroups=", "-DfailIfNoTests");
  }

  /** Where a parent pom holds the plugin, Surefire's command stands in: it runs any named class. */
  private static boolean pomUsesFailsafe() {
    try {
      return TextDecoding.text(Files.readAllBytes(Path.of("pom.xml")), CodingErrorAction.REPLACE)
          .contains("maven-failsafe-plugin");
    } catch (IOException noPom) {
      return false;
    }
  }
}
