package dev.tokenband.internal.measure.load;

import static java.util.stream.Collectors.joining;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Load;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Usage;
import dev.tokenband.internal.support.Numbers;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A finished window as a receipt holds it. A withheld window keeps its counts and no speed. */
final class Figures {
  private static final double NOTABLE_WAITING_SHARE = 0.1;

  private final Window window;
  private final Tally tally;
  private final int context;
  private final int streams;
  private final Collection<Double> percentiles;
  private final Usage usage;
  private final @Nullable String withheld;

  Figures(
      Window window,
      int context,
      Collection<Double> percentiles,
      Usage usage,
      @Nullable String withheld) {
    this.window = window;
    this.tally = window.tally();
    this.context = context;
    this.streams = window.occupancy().streams();
    this.percentiles = percentiles;
    this.usage = usage;
    this.withheld = withheld;
  }

  Load load(Series prefill, String countSource, int errors) {
    boolean whole = window.whole();
    Occupancy occupancy = window.occupancy();
    OptionalDouble prefillRate = prefill.median();
    return new Load(
        context,
        streams,
        whole ? tally.seconds() : 0,
        whole ? tally.tokens() : 0,
        withheld == null ? aggregate() : null,
        withheld == null ? aggregate() / streams : null,
        withheld == null && prefillRate.isPresent() ? prefillRate.getAsDouble() : null,
        whole ? occupancy.effective() : 0,
        whole && occupancy.underfilled(),
        whole && occupancy.capacityLimited(),
        tally.requests(),
        errors,
        window.audit().drafted(),
        window.audit().accepted(),
        countSource,
        kept(ttft()),
        kept(tally.tpot()),
        kept(tally.itl()),
        usage,
        withheld);
  }

  /** One for each metric, but for memory that no sensor reaches. */
  List<Series> series(Series prefill) {
    Optional<String> mistimed = window.audit().latencyCaveat();
    Optional<String> fromOpening =
        Optional.of("no request began inside the window, so these are the opening ones")
            .filter(text -> tally.ttft().count() == 0);
    Stream<Series> speeds =
        Stream.of(
            rate(Metric.DECODE, aggregate() / streams),
            rate(Metric.AGGREGATE_DECODE, aggregate()),
            prefill,
            latency(Metric.TTFT_MS, ttft()).withCaveat(caveats(fromOpening, mistimed)),
            latency(Metric.TPOT_MS, tally.tpot()).withCaveat(caveats(Optional.empty(), mistimed)),
            latency(Metric.ITL_MS, tally.itl()).withCaveat(caveats(Optional.empty(), mistimed)));
    Stream<Series> memory =
        Stream.of(
                memory(Metric.PEAK_RSS_MIB, usage.peakRssMib()),
                memory(Metric.PEAK_VRAM_MIB, usage.peakVramMib()))
            .flatMap(Optional::stream);
    return Stream.concat(speeds, memory)
        .map(series -> withheld == null ? series : Series.withheld(series.cell(), withheld))
        .toList();
  }

  private double aggregate() {
    return tally.tokens() / tally.seconds();
  }

  private Latencies ttft() {
    return tally.ttft().count() > 0 ? tally.ttft() : window.openingTtft();
  }

  private Map<String, Double> kept(Latencies latencies) {
    return withheld == null ? latencies.percentiles(percentiles) : Map.of();
  }

  private Series rate(Metric metric, double value) {
    Optional<String> waiting =
        Optional.of(
                "requests spent "
                    + Numbers.percent(tally.waitingShare(), 0)
                    + " of the window before their first token, which more @Workload tokens would lessen")
            .filter(text -> tally.waitingShare() > NOTABLE_WAITING_SHARE);
    return Series.of(cell(metric), List.of(value)).withCaveat(caveats(waiting, Optional.empty()));
  }

  private Series latency(Metric metric, Latencies latencies) {
    return latencies.count() == 0
        ? Series.withheld(cell(metric), "the window holds no sample of it; raise windowSeconds")
        : Series.summarized(cell(metric), latencies.count(), kept(latencies));
  }

  private Optional<Series> memory(Metric metric, @Nullable Double peak) {
    return Optional.ofNullable(peak).map(mib -> Series.of(cell(metric), List.of(mib)));
  }

  private @Nullable String caveats(Optional<String> first, Optional<String> second) {
    String all =
        Stream.of(window.audit().caveat(), window.occupancy().queueing(), first, second)
            .flatMap(Optional::stream)
            .collect(joining("; "));
    return all.isEmpty() ? null : all;
  }

  private Cell cell(Metric metric) {
    return new Cell(metric, context, streams);
  }
}
