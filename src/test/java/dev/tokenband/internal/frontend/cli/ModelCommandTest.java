package dev.tokenband.internal.frontend.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.testing.RealServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelCommandTest {
  @TempDir Path folder;

  @Test
  void writesTheModelThatTestsGet() {
    Path file = folder.resolve("new folder/m.gguf");

    CommandRun run = model("synthetic:tiny,layers=2", file);

    assertThat(run.exitCode()).isZero();
    assertThat(run.out()).contains("m.gguf: architecture llama, 2 layers");
    assertThat(file).hasSameBinaryContentAs(RealServer.model("synthetic:tiny,layers=2"));
  }

  @Test
  void replacesAnotherKindOfFileOnlyWhenForced() {
    Path file = folder.resolve("m.gguf");
    Disk.replace(file, "a long download");

    assertThat(model("synthetic:tiny", file).err()).contains("--force");
    assertThat(file).hasContent("a long download");
    assertThat(model("synthetic:tiny", file, "--force").exitCode()).isZero();
    assertThat(model("synthetic:tiny,seed=2", file).exitCode()).isZero();
  }

  @Test
  void wrongUseExitsTwoAndWritesNothing() {
    assertThat(model("dense", folder.resolve("m.gguf")))
        .returns(2, CommandRun::exitCode)
        .satisfies(run -> assertThat(run.err()).contains("Use one of synthetic:dense"));
    assertThat(model("synthetic:tiny", folder).err()).contains("is not a regular file");
    assertThat(folder).isEmptyDirectory();
  }

  private static CommandRun model(Object... args) {
    return CommandRun.of(new ModelCommand(), args);
  }
}
