package dev.tokenband.internal.support.http;

import dev.tokenband.internal.support.TokenbandException;

/**
 * Thrown by an {@link EventListener} for an event that reports an error. Its message is the whole
 * event, which {@link Http} replaces with a short quote that holds no API key.
 */
public final class ErrorEventException extends TokenbandException {
  private static final long serialVersionUID = 1L;

  public ErrorEventException(String event) {
    super(event);
  }
}
