package dev.tokenband.internal.core.judge;

import dev.tokenband.internal.support.TokenbandException;

/** Nothing trustworthy to judge: an error, or a skip with tokenband.void=skip. */
public final class VoidException extends TokenbandException {
  private static final long serialVersionUID = 1L;

  public VoidException(String message) {
    super(message);
  }
}
