package dev.tokenband.internal.measure;

import dev.tokenband.Metric;
import dev.tokenband.Placement;
import dev.tokenband.internal.core.result.Machine;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.server.launch.RunningServer;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The decode rate that memory bandwidth allows: bandwidth over the bytes read for each token. */
public final class BandwidthCeiling {
  private static final double BYTES_PER_GB = 1e9;

  private BandwidthCeiling() {}

  /** Gives a series of single decode rates its ceiling, and returns any other as it is. */
  public static Series apply(
      Series series, @Nullable Double bandwidth, RunningServer server, Machine machine) {
    Metric metric = series.cell().metric();
    return metric == Metric.DECODE || metric == Metric.AGGREGATE_DECODE
        ? series.withCeiling(at(series.cell().context(), bandwidth, server, machine))
        : series;
  }

  /** Null where no bandwidth is given, or where it does not bound the rate. */
  private static @Nullable Double at(
      int context, @Nullable Double bandwidth, RunningServer server, Machine machine) {
    OptionalLong read = bandwidth == null ? OptionalLong.empty() : server.bytesPerToken(context);
    if (bandwidth == null || read.isEmpty() || speculates(server.setup())) {
      return null;
    }
    ServerFacts facts = server.setup().facts();
    long bytes = read.getAsLong();
    Long cache = machine.cpuCacheBytes();
    boolean mayFitInCache = facts.placement() != Placement.GPU && (cache == null || bytes <= cache);
    return mayFitInCache ? null : bandwidth * BYTES_PER_GB / bytes;
  }

  /** Speculation yields several tokens for one pass over the weights. */
  private static boolean speculates(Setup setup) {
    return setup.facts().draftState().equals("loaded")
        || Boolean.TRUE.equals(setup.slotsSpeculate());
  }
}
