package dev.tokenband.internal.support.http;

import dev.tokenband.internal.support.TokenbandException;

/** Nothing answered: the connection could not be opened, or was closed before any reply. */
public final class UnreachableException extends TokenbandException {
  private static final long serialVersionUID = 1L;

  UnreachableException(String message, Throwable cause) {
    super(message, cause);
  }
}
