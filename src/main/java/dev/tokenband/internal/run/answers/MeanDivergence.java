package dev.tokenband.internal.run.answers;

import java.util.List;
import org.apache.commons.statistics.distribution.TDistribution;

/**
 * The mean over all positions of some answers, with its 95% interval. The tokens of one answer are
 * alike, so the answer is the unit. Divergences are skewed, so the interval is that of the
 * logarithm.
 */
record MeanDivergence(double mean, double low, double high) {

  static final MeanDivergence NONE = new MeanDivergence(0, 0, 0);

  static MeanDivergence of(List<Divergence> all) {
    double sum = all.stream().mapToDouble(Divergence::sum).sum();
    if (sum == 0) {
      return NONE;
    }
    int count = all.size();
    double mean = sum / all.stream().mapToInt(Divergence::positions).sum();
    if (count == 1) {
      return new MeanDivergence(mean, 0, Divergence.MOST);
    }
    double squares =
        all.stream().mapToDouble(one -> Math.pow(one.sum() - mean * one.positions(), 2)).sum();
    double relativeError = Math.sqrt(squares * count / (count - 1)) / sum;
    double factor =
        Math.exp(TDistribution.of(count - 1).inverseCumulativeProbability(0.975) * relativeError);
    return new MeanDivergence(mean, mean / factor, Math.min(Divergence.MOST, mean * factor));
  }
}
