package dev.tokenband.internal.support.http;

import dev.tokenband.internal.support.TokenbandException;

/** The server said that it does not do what was asked, so asking again is of no use. */
public final class RefusedException extends TokenbandException {
  private static final long serialVersionUID = 1L;

  RefusedException(String message) {
    super(message);
  }
}
