package dev.tokenband.internal.server.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The project's own logs, from real servers. */
class CapturedLogsTest {
  static final Path LOGS = Path.of("fixtures", "logs");

  @TestFactory
  Stream<DynamicTest> eachLogGivesItsExpectedFacts() throws IOException {
    return ExpectedFacts.tests(LOGS);
  }

  @ParameterizedTest
  @CsvSource({
    "bad-value, 'error while handling argument \"-ctk\": Unsupported cache type: q9'",
    "cannot-bind, couldn't bind HTTP server socket",
    "missing-model, the model could not be loaded: failed to open GGUF file 'missing.gguf'",
    "mtp-refused, failed to create MTP context: context type MTP requested",
    "out-of-memory, out of memory: insufficient memory",
    "unknown-flag, error: invalid argument: --no-such-flag"
  })
  void namesTheCauseAndQuotesItFirst(String name, String cause) {
    Path log = LOGS.resolve("9222-" + name + ".log");
    String failure = LogReader.read(log).failure();

    assertThat(failure).startsWith(cause);
    assertThat(LogExcerpt.of(log))
        .hasSizeLessThan(10)
        .first()
        .asString()
        .endsWith(failure.substring(failure.length() - 20));
  }

  @Test
  void quotesTheRealLoadAndNotTheDryRunOfFit() {
    assertThat(LOGS.resolve("9222-vulkan-full.log"))
        .content()
        .contains("Vulkan0 model buffer size =     0.00 MiB");

    assertThat(LogReader.read(LOGS.resolve("9222-vulkan-full.log")).proof().get("placement"))
        .contains(
            "load_tensors: offloaded 5/5 layers to GPU",
            "load_tensors: Vulkan0 model buffer size = 7.57 MiB")
        .noneMatch(line -> line.contains("0.00 MiB"));
  }
}
