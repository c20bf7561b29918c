package dev.tokenband.internal.server.launch;

import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.StreamObserver;

/**
 * An optional feature: keeping an evaluated prompt on disk, for later starts of the same set-up.
 */
@FunctionalInterface
public interface SavedContexts {
  SavedContexts NONE = (prompt, observer) -> {};

  /**
   * Puts most of a text prompt into the server's cache. The first call evaluates and saves it, and
   * later ones restore it. A server that cannot do this only costs a prefill.
   */
  void fill(Prompt prompt, StreamObserver observer);
}
