package dev.tokenband.consumers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.support.Programs;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A folder with only the command-line jar and a model. */
@NeedsServer
@Tag("compat")
class JarAloneTest {
  private static final String JAR = "java -jar tokenband-cli.jar ";

  @TempDir Path home;
  private Path root;
  private UsersFolder folder;

  @BeforeEach
  void copyJarAndModel() throws IOException {
    root = Files.createDirectory(home.resolve("gate"));
    folder = new UsersFolder(root);
    folder.copyJar();
    Files.copy(RealServer.model(UsersFolder.SMALL_MODEL), root.resolve("model.gguf"));
  }

  @Test
  void initAndRunGiveAGate() throws IOException {
    String init =
        JAR
            + "init --context 32 -- llama-server -m model.gguf -t 1 --port 8080 --api-key hunter2hunter2";
    assertThat(folder.exits(0, init))
        .contains("variable API_KEY", "Run it with: " + JAR + "run tokenband.yaml");
    String gate = folder.read("tokenband.yaml");
    assertThat(gate)
        .contains(
            "expectBuildArch:", "expectDraftHead: REFUSED", "expectPlacement: CPU", "${API_KEY}")
        .doesNotContain("hunter2", "8080");
    assertThat(root.resolve("tokenband.schema.json")).isNotEmptyFile();
    assertThat(folder.exits(2, init)).contains("exists already");

    // Whether this machine holds the band is not ours to say, but the band must be the judge.
    folder.export("API_KEY", "hunter2hunter2");
    MatchResult band =
        Pattern.compile("band:([\\d.]+)\\.\\.([\\d.]+)")
            .matcher(gate)
            .results()
            .findFirst()
            .orElseThrow();
    assertThat(Double.parseDouble(band.group(2)) / Double.parseDouble(band.group(1)))
        .isBetween(1.3, 2.7);
    Programs.Result plain = folder.run(JAR + "run tokenband.yaml");
    assertThat(plain.exitCode()).as(plain.output()).isIn(0, 1);
    assertThat(plain.output()).contains(band.group(1) + "-" + band.group(2));

    folder.exits(0, JAR + "run tokenband.yaml -Dband=0.01..");
    assertThat(folder.exits(1, "java -Dband=1e9.. -jar tokenband-cli.jar run tokenband.yaml"))
        .contains("REGRESSION decode at 32");
    assertThat(folder.read("target/surefire-reports/TEST-tokenband.xml"))
        .contains("failures=\"1\"");
    assertThat(folder.repeatCommand("target/tokenband/index.html", "run")).contains("-Dband=1e9..");
  }

  @Test
  void theNightlyRecipeIsSilentUntilItsGateFails() throws IOException {
    String example = Files.readString(Path.of("examples/registry-nightly.yaml"));
    folder.write("registry-nightly.yaml", example);
    List<String> commands =
        Pattern.compile("(?m)^#   (?:0 3 \\* \\* \\* )?(.*)")
            .matcher(example)
            .results()
            .map(line -> line.group(1))
            .toList();
    folder.export("HOME", home);
    folder.export("flags", "-t 1");
    folder.export("streams", "1");
    folder.export("window", 1);
    folder.export("tokens", 256);
    folder.export("prefill", 128);
    folder.export("metrics", "peak_rss_mib");
    folder.export("tolerance", 0.4);

    assertThat(folder.run(commands.get(1)).output()).contains("tokenband.record");
    folder.exits(0, commands.get(0));
    assertThat(folder.exits(0, commands.get(1))).isEmpty();
    assertThat(root.resolve("history")).isNotEmptyDirectory();
    assertThat(root.resolve("target/tokenband/registry-nightly/speedSweep/registry-sweep.json"))
        .exists();
    assertThat(folder.read("target/tokenband/index.html")).contains("See the trend");
  }
}
