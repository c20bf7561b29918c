package dev.tokenband.features.bands;

import static dev.tokenband.TokenbandAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tokenband.Fence;
import dev.tokenband.Results;
import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.results.read.ResultFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** A real receipt of format version 1, from the whole long-context protocol. */
class LongContextReceiptTest {
  private static final Path FILE = Path.of("fixtures/receipts/tiny-128k.json");

  @Test
  void opensWholeWithEveryRunVerified() {
    TestReceipt receipt = ResultFiles.read(FILE).receipt();

    assertThat(receipt.identity()).isEqualTo("9/9");
    assertThat(receipt.runs())
        .extracting(Run::promptTokens)
        .containsExactly(4038, 4038, 4038, 32038, 32038, 32038, 128037, 128037, 128037);
    assertThat(receipt.runs()).extracting(Run::promptSha256).doesNotHaveDuplicates();
    assertThat(Results.read(FILE))
        .heldFence(Fence.NETNS)
        .refusedDraftHead()
        .decodeAt(128037)
        .isCloseTo(48.36, within(0.01));
  }
}
