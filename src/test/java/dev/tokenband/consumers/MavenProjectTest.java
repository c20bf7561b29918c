package dev.tokenband.consumers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.testing.NeedsServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The project that init writes, with the manual's Failsafe plugin and its excludedGroups. */
@NeedsServer
@Tag("compat")
class MavenProjectTest {
  private static final String PAGE = "target/tokenband/index.html";

  @TempDir static Path root;
  private static UsersFolder project;

  @BeforeAll
  static void writeProject() throws IOException {
    project = new UsersFolder(root);
    project.copyJar();
    project.exits(
        0,
        "java -jar tokenband-cli.jar init --maven --context 32 -- llama-server -t 1 -m "
            + UsersFolder.SMALL_MODEL);
    project.write(
        "pom.xml",
        project
            .read("pom.xml")
            .replace("</properties>", "<excludedGroups>tokenband</excludedGroups></properties>")
            .replace("</plugins>", UsersFolder.blocksOf("gradle.md", "xml").get(0) + "</plugins>"));
    PathUtils.copyDirectory(Path.of("fixtures/maven-project"), root.resolve("src/test/java"));
    Path usual =
        Path.of(
            System.getProperty(
                "localRepository", System.getProperty("user.home") + "/.m2/repository"));
    project.write(
        "settings.xml",
        Files.readString(Path.of("src/it/settings.xml"))
            .replace("@localRepositoryUrl@", usual.toUri().toString()));
    project.write(
        ".mvn/maven.config",
        "-B\n--global-settings=settings.xml\n-Dmaven.repo.local=" + UsersFolder.repository());
  }

  @Test
  void aPagesRepeatCommandGivesTheSameFailure() throws IOException {
    assertThat(
            project.exits(
                1,
                "mvn test -DexcludedGroups= -Dband=1e9..2e9 -Dlimit=0.001 '-Dtest=SpeedTest,Repeated*'"))
        .contains("Tests run: 4, Failures: 2, Errors: 1");
    String plain = project.repeatCommand(PAGE, "SpeedTest");
    String row = project.repeatCommand(PAGE, "invocation=2");
    String rejected = project.repeatCommand(PAGE, "reversed");

    assertThat(project.exits(1, plain))
        .contains("Tests run: 1, Failures: 1", "REGRESSION decode at 32");
    assertThat(project.exits(1, row))
        .contains("Tests run: 2, Failures: 1, Errors: 0, Skipped: 1", "REGRESSION");
    assertThat(project.exits(1, rejected))
        .contains("Tests run: 1, Failures: 0, Errors: 1", "is reversed");
  }

  @Test
  void failsafeGetsAPassAndARegressionThatRepeats() throws IOException {
    assertThat(project.exits(1, "mvn verify -DexcludedGroups= -Dtest=SpeedTest -Dband=0.01.."))
        .contains("1 test passed", "Tests run: 2, Failures: 1", "maven-failsafe-plugin");

    assertThat(project.exits(1, project.repeatCommand(PAGE, "SpeedIT#missed")))
        .contains("Tests run: 1, Failures: 1", "REGRESSION", "maven-failsafe-plugin")
        .doesNotContain("Running SpeedTest");
  }

  @Test
  void twoForksTakeTurnsWithTheirSharedServers() throws IOException {
    project.exits(0, "mvn test -DexcludedGroups= -DforkCount=2 -Dtest=FirstFork,SecondFork");

    List<String> turns = project.read("turns.log").lines().toList();
    assertThat(turns).hasSize(20);
    assertThat(turns.subList(0, 10)).containsOnly(turns.get(0));
    assertThat(turns.subList(10, 20)).containsOnly(turns.get(10)).doesNotContain(turns.get(0));
  }
}
