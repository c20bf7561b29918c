package dev.tokenband.internal.results.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.testing.ReceiptBuilder;
import dev.tokenband.testing.SampleReceipts;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsoleSummaryTest {
  @ParameterizedTest
  @CsvSource({"false, none (by /slots)", "true, loaded (by /slots)", ", unknown"})
  void aDraftHeadThatTheLogLeavesOpenIsTakenFromTheApi(Boolean slots, String shown) {
    Setup.Model model = ReceiptBuilder.setup(1).model();
    Setup setup =
        new Setup(
            null,
            null,
            model,
            List.of(),
            List.of(),
            Map.of(),
            ServerFacts.UNKNOWN,
            slots,
            List.of());

    String summary =
        ConsoleSummary.of(SampleReceipts.pass().setup(setup).build(), Path.of("receipt.json"));

    assertThat(summary).contains("draft head  " + shown + "\n");
  }
}
