package dev.tokenband.internal.run;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.tokenband.DraftHead;
import dev.tokenband.Fence;
import dev.tokenband.Metric;
import dev.tokenband.Placement;
import dev.tokenband.Receipt;
import dev.tokenband.internal.core.judge.BandJudge;
import dev.tokenband.internal.core.judge.FenceJudge;
import dev.tokenband.internal.core.judge.SetupProofs;
import dev.tokenband.internal.core.plan.DraftExpectation;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Supplier;

/** A result file, or what a running test has found so far, behind the public interface. */
public final class ReceiptView implements Receipt {
  private final Supplier<ResultFile> file;

  private record Row(
      int stage,
      String role,
      String label,
      String flags,
      String status,
      OptionalDouble value,
      Optional<String> note)
      implements SweepRow {}

  public ReceiptView(Supplier<ResultFile> file) {
    this.file = file;
  }

  public static ResultFile fileOf(Receipt receipt) {
    if (receipt instanceof ReceiptView view) {
      return view.file.get();
    }
    throw new TokenbandException(
        "This Receipt does not come from Tokenband. Use a test method's parameter, or Results.read.");
  }

  @Override
  public Path path() {
    return file.get().path();
  }

  @Override
  public String kind() {
    return file.get().kind();
  }

  @Override
  public String label() {
    return file.get().label();
  }

  @Override
  public List<Integer> contexts() {
    return file.get().series().stream()
        .map(series -> series.cell().context())
        .distinct()
        .sorted()
        .toList();
  }

  @Override
  public OptionalDouble percentile(Metric metric, int context, int concurrency, double percentile) {
    // A capacity belongs to no number of streams.
    return percentile(
        new Cell(metric, context, metric == Metric.CAPACITY ? 0 : concurrency), percentile);
  }

  private OptionalDouble percentile(Cell cell, double percentile) {
    return series(cell)
        .filter(series -> BandJudge.doubt(series, percentile).isEmpty())
        .map(series -> series.percentile(percentile))
        .orElse(OptionalDouble.empty());
  }

  @Override
  public OptionalDouble percentileAtRate(
      Metric metric, int context, double rate, double percentile) {
    return percentile(new Cell(metric, context, 0, rate), percentile);
  }

  @Override
  public List<Double> samples(Metric metric, int context) {
    return series(new Cell(metric, context, 1)).map(Series::samples).orElse(List.of());
  }

  private Optional<Series> series(Cell cell) {
    return file.get().series().stream().filter(series -> series.cell().answers(cell)).findFirst();
  }

  @Override
  public List<Integer> buildArchs() {
    return requireNonNullElse(file.get().facts().cudaArchs(), List.of());
  }

  @Override
  public Optional<DraftHead> draftHead() {
    SetupProofs proofs = SetupProofs.of(file.get());
    return Arrays.stream(DraftHead.values())
        .filter(state -> proofs.draftHead(new DraftExpectation(state, "", Double.NaN)).passed())
        .findFirst();
  }

  @Override
  public Optional<Placement> placement() {
    return Optional.ofNullable(file.get().facts().placement());
  }

  @Override
  public Set<Fence> fencesHeld() {
    List<String> held = file.get().fencesHeld();
    return Arrays.stream(Fence.values())
        .filter(fence -> held.contains(FenceJudge.name(fence)))
        .collect(toSet());
  }

  @Override
  public OptionalDouble slowdown(Metric metric, int context) {
    return slowdown(metric, context, 1);
  }

  @Override
  public OptionalDouble slowdown(Metric metric, int context, int concurrency) {
    return slowdown(new Cell(metric, context, concurrency));
  }

  @Override
  public OptionalDouble slowdownAtRate(Metric metric, int context, double rate) {
    return slowdown(new Cell(metric, context, 0, rate));
  }

  private OptionalDouble slowdown(Cell cell) {
    return Optional.ofNullable(file.get().receipt()).map(TestReceipt::comparison).stream()
        .flatMap(comparison -> comparison.changes().stream())
        .filter(change -> change.cell().answers(cell) && change.outcome() != Outcome.VOID)
        .mapToDouble(Comparison.Change::slowdown)
        .findFirst();
  }

  @Override
  public List<SweepRow> sweepRows() {
    return sweep().stream().flatMap(sweep -> sweep.rows().stream()).map(ReceiptView::row).toList();
  }

  private static SweepRow row(SweepRecord.Row row) {
    OptionalDouble value =
        row.value() == null ? OptionalDouble.empty() : OptionalDouble.of(row.value());
    return new Row(
        row.stage(),
        row.role(),
        row.label(),
        row.flags(),
        row.status(),
        value,
        Optional.ofNullable(row.note()));
  }

  @Override
  public Optional<String> winningFlags() {
    return sweep().map(SweepRecord::winner);
  }

  private Optional<SweepRecord> sweep() {
    return Optional.ofNullable(file.get().sweep());
  }

  @Override
  public List<String> warnings() {
    return file.get().warnings();
  }

  @Override
  public String toString() {
    return "a Tokenband receipt";
  }
}
