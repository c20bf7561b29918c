package dev.tokenband.internal.run.checkup;

/**
 * The lengths, in tokens, of the parts that grow with the server's speed.
 *
 * @param depth the context behind which decoding is measured
 */
record CheckupSizes(int longAnswer, int longPrompt, int depth) {
  /** The least context a request in which every part fits. */
  static final int LEAST_CONTEXT = 512;

  static final int LONGEST_ANSWER = 2048;
  static final CheckupSizes SMALLEST = new CheckupSizes(64, 256, 256);

  private static final int USUAL_BUDGET_SECONDS = 120;
  // A pass takes about ten starts of each side, each as long as twenty short samples.
  private static final int SAMPLES_IN_BUDGET = 400;
  private static final int ROOM_FOR_THE_REST = 128;

  /** For a baseline, whose figures must not depend on the speed of the day. */
  static CheckupSizes fixed(int longestPrompt, int contextLimit) {
    return new CheckupSizes(256, 512, 1024).within(longestPrompt, contextLimit);
  }

  /** {@code budgetSeconds} is 0 where none was given. */
  static CheckupSizes forSpeed(
      double decodeTokS,
      double prefillTokS,
      int budgetSeconds,
      int longestPrompt,
      int contextLimit) {
    double seconds =
        (double) (budgetSeconds > 0 ? budgetSeconds : USUAL_BUDGET_SECONDS) / SAMPLES_IN_BUDGET;
    // The deep context is evaluated only once, so it may take longer.
    return new CheckupSizes(
            powerOfTwo(2 * seconds * decodeTokS, SMALLEST.longAnswer),
            powerOfTwo(seconds * prefillTokS, SMALLEST.longPrompt),
            powerOfTwo(3 * seconds * prefillTokS, SMALLEST.depth))
        .within(longestPrompt, contextLimit);
  }

  /** So that a little noise seldom changes the sizes from one run to the next. */
  private static int powerOfTwo(double tokens, int least) {
    return Integer.highestOneBit((int) Math.max(least, tokens));
  }

  private CheckupSizes within(int longestPrompt, int contextLimit) {
    int room = contextLimit - ROOM_FOR_THE_REST;
    int prompt = Math.min(longestPrompt, room);
    return new CheckupSizes(
        Math.min(longAnswer, Math.min(LONGEST_ANSWER, room)),
        Math.min(longPrompt, prompt),
        Math.min(depth, prompt));
  }
}
