package dev.tokenband.internal.server.log;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogLimitsTest {
  @TempDir Path folder;

  private Path log(String text) {
    Path log = folder.resolve("server.log");
    Disk.replace(log, text);
    return log;
  }

  @Test
  void refusesAFileOverTheLimitButStillQuotesItsEnd() throws IOException {
    Path log = folder.resolve("flood.log");
    try (RandomAccessFile sparse = new RandomAccessFile(log.toFile(), "rw")) {
      sparse.seek(LogFile.MAX_BYTES);
      sparse.writeBytes("\nCUDA error: out of memory\n");
    }

    assertThatThrownBy(() -> LogReader.read(log))
        .isInstanceOf(TokenbandException.class)
        .hasMessageContainingAll("flood.log", "limit of 128 MiB", "verbosity");
    assertThat(LogExcerpt.of(log)).containsExactly("CUDA error: out of memory");
  }

  @ParameterizedTest
  @Timeout(30)
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          `` # .
          `` # `a: `
          `` # {"a":
          `- a (` # `): 1 `
          `- ` # `a : `
          `system_info: n_threads = 1 | ` # a
          `size =` # ` K (a):`
          `tensor a ` # `buffer type `
          `failed to allocate ` # `a `
          `a kernel ` # `has no `
          `the draft model ` # ` is not compatible translated`
          `draft acceptance ` # `/ 1`
          `` # a.c:1
          """)
  void anEndlessLineIsCutAndTheRestIsRead(String start, String repeated) {
    String endless = start + repeated.repeat(2 * LogFile.MAX_LINE_CHARS / repeated.length()) + "\n";

    // With this many, a pattern that goes over a line again and again would take minutes.
    assertThat(LogReader.read(log(endless.repeat(50) + "build: 5 (a)\n")).build()).isEqualTo(5);
  }

  @Test
  void jsonInsideJsonIsUnwrappedWithItsLevel() {
    String entry =
        "{\"type\":\"log\",\"level\":\"%s\",\"msg\":\"load_tensors: offloaded %s/9 layers to GPU\\n\"}";
    String docker =
        Stream.of(entry.formatted("info", 4), entry.formatted("debug", 9))
            .map(line -> Json.line(Map.of("log", line)))
            .collect(joining("\n"));

    assertThat(LogReader.read(log(docker)).layersOffloaded()).isEqualTo(4);
  }

  @Test
  void namesWhatIsNoLog() {
    assertThatThrownBy(() -> LogReader.read(log("GGUF\3\0\0\0")))
        .hasMessageContaining("it is a model");
    assertThatThrownBy(() -> LogReader.read(log("PK\3\4"))).hasMessageContaining("Unpack it");
    assertThatThrownBy(() -> LogReader.read(folder)).hasMessageContaining("it is a folder");
    assertThatThrownBy(() -> LogReader.read(folder.resolve("none")))
        .hasMessageContaining("no such file");
    assertThat(LogReader.read(log(""))).isEqualTo(ServerFacts.UNKNOWN);
  }

  @Test
  void theExcerptOfAHangIsItsLastLinesWithoutOldErrors() {
    String busy =
        IntStream.range(0, 50).mapToObj(i -> "slot update: step " + i + "\n").collect(joining());

    assertThat(LogExcerpt.of(log("0.00.000.001 E harmless\nmain: model loaded\n" + busy)))
        .hasSize(6)
        .endsWith("slot update: step 49");
  }

  @Test
  void theExcerptOfACrashLeavesOutTheBacktrace() {
    assertThat(
            LogExcerpt.of(
                log("a.cpp:1: GGML_ASSERT(x) failed\n" + "libggml.so(+0x1)[0x7f]\n".repeat(30))))
        .containsExactly("a.cpp:1: GGML_ASSERT(x) failed");
  }

  @Test
  void theExcerptOfAnUnexplainedExitShowsWhatCameBefore() {
    assertThat(
            LogExcerpt.of(
                log("something new went wrong\nmain: exiting due to model loading error\n")))
        .containsExactly("something new went wrong", "main: exiting due to model loading error");
  }

  @Test
  void aMissingLogHasNoExcerpt() {
    assertThat(LogExcerpt.of(folder.resolve("none"))).isEmpty();
  }
}
