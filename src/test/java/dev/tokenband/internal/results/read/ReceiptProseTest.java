package dev.tokenband.internal.results.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.Fence;
import dev.tokenband.internal.core.judge.FenceJudge;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.SampleReceipts;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReceiptProseTest {
  @TempDir Path folder;

  private final ObjectNode stored =
      Json.MAPPER.valueToTree(
          SampleReceipts.pass()
              .verdict(FenceJudge.judge(Fence.QUIET, List.of(), Map.of()))
              .build());

  private TestReceipt readWithoutTypedKeys() {
    stored.put("test", "a.b.Speed$Deep#at_4").put("row_id", "speed-deep-at-4-2");
    stored.findParents("fence").forEach(verdict -> ((ObjectNode) verdict).remove("fence"));
    stored.withObject("/setup/build").remove("release");
    Disk.replace(folder.resolve("receipt.json"), Json.pretty(stored));
    return ResultFiles.read(folder.resolve("receipt.json")).receipt();
  }

  @Test
  void theFirstReleasesTextBecomesFacts() {
    stored.remove("invocation");
    TestReceipt receipt = readWithoutTypedKeys();
    assertThat(receipt.invocation()).isEqualTo("2");
    assertThat(receipt.setup().build().release()).isEqualTo("9222");
    assertThat(receipt.verdicts()).extracting(Verdict::fence).containsOnlyOnce(Fence.QUIET);
  }

  @Test
  void aLaterReceiptsTextIsOnlyText() {
    TestReceipt receipt = readWithoutTypedKeys();
    assertThat(receipt.invocation()).isEmpty();
    assertThat(receipt.setup().build().release()).isNull();
    assertThat(receipt.verdicts()).extracting(Verdict::fence).containsOnlyNulls();
  }
}
