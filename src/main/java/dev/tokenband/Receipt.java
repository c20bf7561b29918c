package dev.tokenband;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.apiguardian.api.API;

/**
 * What was measured: a test method's parameter, or a file from {@code Results.read}. A figure that
 * is withheld or unknown is empty, never 0. {@code TokenbandAssertions} judges it. Only Tokenband
 * implements this interface.
 */
@API(status = API.Status.STABLE, since = "0.1.0")
public interface Receipt {
  /** {@return the file that holds it} */
  Path path();

  /** {@return the kind of that file, such as {@code tokenband-receipt} or {@code llama-bench}} */
  String kind();

  /** {@return the name of the set-up} */
  String label();

  /** {@return the contexts that have figures, in ascending order} */
  List<Integer> contexts();

  /** {@return the median of one stream at that context} */
  default OptionalDouble median(Metric metric, int context) {
    return percentile(metric, context, 1, 50);
  }

  /** {@return that percentile, or empty where too few samples support it} */
  OptionalDouble percentile(Metric metric, int context, int concurrency, double percentile);

  /** {@return that percentile under arrivals at that rate, or empty where it was not measured} */
  OptionalDouble percentileAtRate(Metric metric, int context, double rate, double percentile);

  /** {@return the verified samples of one stream at that context, where the file keeps them} */
  List<Double> samples(Metric metric, int context);

  /** {@return the {@code CUDA : ARCHS} list, empty where the log shows none} */
  List<Integer> buildArchs();

  /** {@return whether the server speculated, where the log proves it} */
  Optional<DraftHead> draftHead();

  /** {@return where the weights were, where the log proves it} */
  Optional<Placement> placement();

  /** {@return the fences that held} */
  Set<Fence> fencesHeld();

  /** {@return by what fraction the server was slower than its reference; negative is faster} */
  OptionalDouble slowdown(Metric metric, int context);

  /** {@return the {@link #slowdown(Metric, int) slowdown} with that many streams} */
  OptionalDouble slowdown(Metric metric, int context, int concurrency);

  /** {@return the {@link #slowdown(Metric, int) slowdown} under arrivals at that rate} */
  OptionalDouble slowdownAtRate(Metric metric, int context, double rate);

  /** {@return the rows of a sweep, in the order in which they were measured} */
  List<SweepRow> sweepRows();

  /** {@return a sweep's winning flags, ready to paste} */
  Optional<String> winningFlags();

  /** {@return what a reader should know about these figures} */
  List<String> warnings();

  /** One measured set of flags in a sweep. */
  @API(status = API.Status.STABLE, since = "0.1.0")
  interface SweepRow {
    /** {@return the stage, counted from 1; 0 is the start} */
    int stage();

    /** {@return start, candidate, control or confirmation} */
    String role();

    /** {@return what this row changed} */
    String label();

    /** {@return all flags in force} */
    String flags();

    /** {@return how it ended, such as won, tied, lost, dropped or failed} */
    String status();

    /** {@return the mean of the sweep's metric, empty for a row that failed} */
    OptionalDouble value();

    /** {@return the cause of a failure, or what else there is to know} */
    Optional<String> note();
  }
}
