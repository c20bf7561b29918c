package dev.tokenband.features.comparisons;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Stage;
import dev.tokenband.Sweep;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.testing.CompatServers;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** The same sweep on releases that spell its flags differently. */
@Tag("compat")
@NeedsServer
class SweepReleasesTest {
  @LlamaServer(
      model = "synthetic:moe",
      args =
          "-ngl 999 --cpu-moe -t 1 -tb 1 -ub 512 -b 2048 -ctk q4_0 -ctv q4_0 -fa on --load-mode mmap+mlock --prio 0 --poll 50")
  static class EveryFlag {
    @Test
    @Context(16)
    @Workload(tokens = 8, repeats = 1, warmups = 0)
    @Sweep(
        metric = Metric.PEAK_RSS_MIB,
        value =
            @Stage({
              "--flash-attn off -ctk f16 -ctv f16 --no-mmap !--mlock !-cmoe -ncmoe 2 -c 131072",
              "-fa --mmap"
            }))
    @ExpectBand(metric = Metric.PEAK_RSS_MIB, max = 200)
    void sweep() {}
  }

  @ParameterizedTest
  @FieldSource("dev.tokenband.testing.CompatServers#RELEASES")
  void everyRowRuns(String release, @TempDir Path output) {
    Gate.Result result =
        new Gate(EveryFlag.class, output)
            .set("tokenband.binary", CompatServers.release(release).executable())
            .run("sweep");

    // The band keeps the first candidate out of a comparison, and the second changes nothing.
    List<SweepRecord.Row> rows = result.receipt().sweep().rows();
    assertThat(rows).hasSizeGreaterThan(2).allMatch(row -> row.value() != null);
    assertThat(rows.get(0).flags())
        .contains(release.equals("5649") ? "-fa --mlock" : "-fa on --mmap --mlock");
    assertThat(rows.get(1).flags()).contains("--no-mmap").doesNotContain("--mlock", "--cpu-moe");
  }
}
