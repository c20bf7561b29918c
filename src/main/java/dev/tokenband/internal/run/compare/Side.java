package dev.tokenband.internal.run.compare;

/** One of the two servers of a comparison. */
public enum Side {
  CANDIDATE,
  REFERENCE;

  Side other() {
    return this == CANDIDATE ? REFERENCE : CANDIDATE;
  }
}
