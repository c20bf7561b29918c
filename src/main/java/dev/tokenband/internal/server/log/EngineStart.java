package dev.tokenband.internal.server.log;

import dev.tokenband.internal.core.result.ServerFacts;

/** Collects the facts from one start of a server other than llama-server. */
interface EngineStart {
  /** Whether this line, which can open a start of the same kind of server, opens a later one. */
  boolean endsBefore(LogLine opener);

  void accept(LogLine line);

  ServerFacts facts();
}
