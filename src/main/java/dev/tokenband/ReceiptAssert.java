package dev.tokenband;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.judge.BandJudge;
import dev.tokenband.internal.core.judge.Misses;
import dev.tokenband.internal.core.judge.SetupProofs;
import dev.tokenband.internal.core.judge.ToleranceJudge;
import dev.tokenband.internal.core.plan.BuildExpectation;
import dev.tokenband.internal.core.plan.DraftExpectation;
import dev.tokenband.internal.core.plan.PlacementExpectation;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.frontend.builder.UnjudgedReceipts;
import dev.tokenband.internal.run.ReceiptView;
import dev.tokenband.internal.support.TokenbandException;
import java.util.List;
import org.apiguardian.api.API;
import org.assertj.core.api.AbstractAssert;

/**
 * Assertions on a {@link Receipt}. A miss fails with the annotation's message. What the receipt
 * cannot prove throws a {@code VOID} error, and never passes.
 */
@API(status = API.Status.STABLE, since = "0.1.0")
public final class ReceiptAssert extends AbstractAssert<ReceiptAssert, Receipt> {
  ReceiptAssert(Receipt actual) {
    super(actual, ReceiptAssert.class);
  }

  /**
   * Passes if the test behind the receipt passed, and otherwise fails as its annotations would
   * have. Another tool's file holds no verdict, and is {@code VOID}.
   */
  @API(status = API.Status.STABLE, since = "0.2.0")
  public ReceiptAssert passed() {
    UnjudgedReceipts.judged(actual);
    TestReceipt receipt = file().receipt();
    if (receipt == null || receipt.outcome() == null) {
      return holds(
          Verdict.of(Outcome.VOID, "receipt", "it is not that of a Tokenband test that has ended"));
    }
    if (receipt.outcome() == Outcome.PASS) {
      return this;
    }
    String message =
        (requireNonNullElse(receipt.error(), "") + "\n" + Misses.message(receipt.verdicts()))
            .strip();
    if (receipt.outcome() == Outcome.ERROR) {
      throw new TokenbandException(message);
    }
    Misses.raise(receipt.outcome(), message);
    return this;
  }

  /** The whole arch list: on {@code ARCHS = 860,890}, "860,890" passes and "860" fails. */
  public ReceiptAssert hasBuildArch(String archs) {
    return hasBuild(BuildExpectation.of(archs, List.of(), List.of()));
  }

  /** A part of the arch list: on {@code ARCHS = 860,890}, "860" passes and "1200" fails. */
  public ReceiptAssert includesBuildArch(String... archs) {
    return hasBuild(BuildExpectation.of("", List.of(archs), List.of()));
  }

  /** On a build for SSE3 alone, "SSE3" passes and "AVX2" fails. */
  public ReceiptAssert hasCpuFeatures(String... features) {
    return hasBuild(BuildExpectation.of("", List.of(), List.of(features)));
  }

  private ReceiptAssert hasBuild(BuildExpectation expected) {
    return holds(SetupProofs.of(file()).build(expected));
  }

  /** Passes on a server that provably does not speculate, and fails on one that does. */
  public ReceiptAssert refusedDraftHead() {
    return hasDraft(new DraftExpectation(DraftHead.REFUSED, "", Double.NaN));
  }

  /** Passes on a server that speculates, and fails on one that provably does not. */
  public ReceiptAssert loadedDraftHead() {
    return loadedDraftHead("");
  }

  /** With {@code --spec-type draft-mtp}, "draft-mtp" passes and "ngram-mod" fails. */
  public ReceiptAssert loadedDraftHead(String type) {
    return hasDraft(new DraftExpectation(DraftHead.LOADED, type, Double.NaN));
  }

  /** Where 70 of 100 drafted tokens were accepted, 0.6 passes and 0.8 fails. */
  public ReceiptAssert hasDraftAcceptanceOfAtLeast(double share) {
    return hasDraft(new DraftExpectation(DraftHead.LOADED, "", share));
  }

  private ReceiptAssert hasDraft(DraftExpectation expected) {
    SetupProofs proofs = SetupProofs.of(file());
    holds(proofs.draftHead(expected));
    proofs.drafting(expected).ifPresent(this::holds);
    return this;
  }

  /** With some experts on the CPU, {@code HYBRID} passes and {@code GPU} fails. */
  public ReceiptAssert hasPlacement(Placement placement) {
    return hasPlacement(placement, 0);
  }

  /** With 5000 MiB of weights on the GPU, a {@code minGpuMiB} of 4000 passes and 8000 fails. */
  public ReceiptAssert hasPlacement(Placement placement, int minGpuMiB) {
    return holds(SetupProofs.of(file()).placement(new PlacementExpectation(placement, minGpuMiB)));
  }

  /** Passes if the fence held, and is {@code VOID} with the reason if it did not. */
  public ReceiptAssert heldFence(Fence fence) {
    return holds(SetupProofs.of(file()).fence(fence));
  }

  /**
   * Compares decode rates wherever the reference has one. At 95 tok/s against 100, a tolerance of
   * 0.1 passes and 0.02 fails. Unlike {@link ExpectNoSlowerThan}, it knows nothing of the noise.
   */
  public ReceiptAssert isNoSlowerThan(Receipt reference, double tolerance) {
    Misses.raise(
        ToleranceJudge.noSlower(
            file().series(), ReceiptView.fileOf(reference).series(), tolerance));
    return this;
  }

  /** {@return assertions on the median decode rate of one stream} */
  public MetricAssert decodeAt(int context) {
    return metricAt(Metric.DECODE, context);
  }

  /** {@return assertions on the median prefill rate} */
  public MetricAssert prefillAt(int context) {
    return metricAt(Metric.PREFILL, context);
  }

  /** {@return assertions on the median time to the first token} */
  public MetricAssert ttftAt(int context) {
    return metricAt(Metric.TTFT_MS, context);
  }

  /** {@return assertions on a metric's median with one stream} */
  public MetricAssert metricAt(Metric metric, int context) {
    return metricAt(metric, context, 1);
  }

  /** {@return assertions on a metric's median with that many streams} */
  public MetricAssert metricAt(Metric metric, int context, int concurrency) {
    return metricAt(metric, context, concurrency, 50);
  }

  /** {@return assertions on a metric's percentile with that many streams} */
  public MetricAssert metricAt(Metric metric, int context, int concurrency, double percentile) {
    Series series =
        BandJudge.trusted(new Cell(metric, context, concurrency), percentile, file().series());
    return new MetricAssert(series, percentile);
  }

  private ResultFile file() {
    isNotNull();
    return ReceiptView.fileOf(actual);
  }

  private ReceiptAssert holds(Verdict verdict) {
    Misses.raise(List.of(verdict));
    return this;
  }
}
