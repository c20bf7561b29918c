package dev.tokenband.internal.frontend.builder;

import dev.tokenband.ExpectBand;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Samples;
import dev.tokenband.internal.support.TokenbandException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a band in any of its three spellings. */
final class BandReader {
  private static final String EDGE = "(-?\\d+(?:\\.\\d+)?(?:[eE][-+]?\\d+)?)?";
  private static final Pattern RANGE = Pattern.compile(EDGE + "\\s*\\.\\.\\s*" + EDGE);

  private BandReader() {}

  static Band read(ExpectBand band, Placeholders placeholders) {
    double[] edges = edges(band, placeholders);
    // A comparison's p95 is always the slow tail, and this would look like the same.
    Require.that(
        !(band.metric().higherIsBetter()
            && band.percentile() > 50
            && band.percentile() < 100
            && !Double.isNaN(edges[0])),
        "@ExpectBand has a lower edge on p%s of %s, which is among its best values, so slow requests could not fail it. For the slow tail, give percentile = %s."
            .formatted(
                Numbers.plain(band.percentile()),
                band.metric(),
                Numbers.plain(
                    Double.isFinite(band.percentile()) ? Samples.mirrored(band.percentile()) : 0)));
    return new Band(
        band.metric(),
        band.percentile(),
        band.context(),
        band.concurrency(),
        band.floor(),
        edges[0],
        edges[1],
        band.ceiling(),
        band.failIfBetter(),
        band.rate());
  }

  private static double[] edges(ExpectBand band, Placeholders placeholders) {
    boolean byValue = band.value().length > 0;
    boolean byEdge = !Double.isNaN(band.min()) || !Double.isNaN(band.max());
    boolean byRange = !band.range().isEmpty();
    if (Stream.of(byValue, byEdge, byRange).filter(given -> given).count() > 1) {
      throw new TokenbandException(
          "@ExpectBand gives its band in more than one way. Keep one of {min, max}, min and max, or range.");
    }
    if (byValue && band.value().length != 2) {
      throw new TokenbandException(
          "@ExpectBand needs two edges, as in {31, 59}, but has "
              + band.value().length
              + ". For one edge, use min or max.");
    }
    if (byRange) {
      return range(placeholders.text(band.range()));
    }
    return byValue ? band.value() : new double[] {band.min(), band.max()};
  }

  private static double[] range(String text) {
    Matcher range = RANGE.matcher(text.strip());
    if (!range.matches()) {
      throw new TokenbandException(
          "@ExpectBand range is \""
              + text
              + "\". Write it like 31..59, 31.. or ..59, with decimal points.");
    }
    return new double[] {edge(range.group(1)), edge(range.group(2))};
  }

  private static double edge(@Nullable String text) {
    return text == null ? Double.NaN : Double.parseDouble(text);
  }
}
