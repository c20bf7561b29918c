package dev.tokenband.internal.run.compare;

/**
 * What one experiment must yield in the next round.
 *
 * @param experiment its place among those of the comparison
 * @param samples the least number, on each side
 * @param candidateRequests the least number, like {@code referenceRequests}
 */
record Assignment(int experiment, int samples, int candidateRequests, int referenceRequests) {

  boolean isMetBy(Side side, int samplesTaken, int requests) {
    return samplesTaken >= samples
        && requests >= (side == Side.CANDIDATE ? candidateRequests : referenceRequests);
  }
}
