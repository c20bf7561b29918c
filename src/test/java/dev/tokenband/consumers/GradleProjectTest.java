package dev.tokenband.consumers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.testing.CompatServers;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's Gradle build, with its Java test and its Kotlin test. */
@NeedsServer
@Tag("compat")
class GradleProjectTest {
  private static final String TEST =
      "gradle test '-Dflags=-t 1' -Dtokenband.model=" + UsersFolder.SMALL_MODEL;
  private static final String PAGE = "build/tokenband/index.html";

  @TempDir Path root;
  private UsersFolder project;
  private String build;

  @BeforeEach
  void writeProject() throws IOException {
    project = new UsersFolder(root);
    project.addToPath(CompatServers.gradle());
    project.export("GRADLE_USER_HOME", RealServer.cache().resolve("tools/gradle-home"));
    // With a registry of its own, --stop ends only this test's daemon. The daemon writes there as
    // it ends, so the registry cannot be in the temporary folder.
    Path registry = Path.of("target", "gradle-daemons").toAbsolutePath();
    project.export("GRADLE_OPTS", "-Dorg.gradle.daemon.registry.base=" + registry);
    List<String> kotlin = UsersFolder.blocksOf("gradle.md", "kotlin");
    build = kotlin.get(0);
    project.write("build.gradle.kts", build);
    project.write("settings.gradle.kts", "pluginManagement { repositories { mavenCentral() } }");
    project.write(
        "gradle.properties",
        """
        org.gradle.configuration-cache=true
        org.gradle.caching=true
        org.gradle.daemon.idletimeout=60000
        org.gradle.jvmargs=-Xmx1g
        kotlin.compiler.execution.strategy=in-process
        systemProp.maven.repo.local=%s
        """
            .formatted(UsersFolder.repository()));
    project.write("src/test/kotlin/KotlinTest.kt", kotlin.get(1));
    project.write(
        "src/test/java/SpeedTest.java",
        UsersFolder.blocksOf("guides/first-gate.md", "java").get(0).replace("-ngl 99", "-t 1"));
  }

  @AfterEach
  void stopDaemon() {
    project.exits(0, "gradle --stop");
  }

  @Test
  void optionsReachTheTestsEachTimeAndABuildThatDropsThemIsRed() throws IOException {
    project.exits(0, TEST + " -Dband=0.01..");
    assertThat(project.exits(0, TEST + " -Dband=0.01..")).contains("2 tests passed");
    assertThat(project.read("build/tokenband/SpeedTest/decode/receipt.json")).contains("width=64");
    assertThat(root.resolve("target")).doesNotExist();

    assertThat(project.exits(1, TEST + " -Dband=1e9.."))
        .contains("2 tests completed, 2 failed", "REGRESSION decode at 512");
    assertThat(project.read("build/test-results/test/TEST-SpeedTest.xml"))
        .contains("REGRESSION decode at 512");
    String repeat = project.repeatCommand(PAGE, "KotlinTest");
    assertThat(repeat).startsWith("gradle :test --tests");
    assertThat(project.exits(1, repeat))
        .contains("1 test completed, 1 failed", "REGRESSION decode at 512");

    int recipe = build.indexOf("tasks.withType");
    project.write("build.gradle.kts", build.substring(0, recipe));
    project.write("src/test/resources/junit-platform.properties", "tokenband.machine=mine");
    project.exits(1, TEST + " -Dband=1e9..");
    assertThat(
            ResultFiles.read(root.resolve("build/tokenband/SpeedTest/decode/receipt.json"))
                .receipt()
                .error())
        .contains("No -D option reached this test", "band", "tokenband.model")
        .containsIgnoringWhitespaces(build.substring(recipe));
  }
}
