package dev.tokenband.internal.server.launch;

import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.host.fence.ServerProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Starts one configured server, as often as asked. Its constructor refuses what cannot work. */
public interface ServerLauncher {
  /**
   * Starts the server, or attaches to it, and waits until it is ready.
   *
   * @param log takes the server's output
   * @param started hears of the process as soon as it exists, also if it never gets ready
   */
  ServerHandle start(FencePlan fences, Path log, Consumer<ServerProcess> started);

  /**
   * Connects this launcher's workload to a server that an equal launcher has started.
   *
   * @param promptSeed shifts the prompts away from those that earlier tests have sent
   */
  ServerHandle rejoin(RunningServer running, int promptSeed);

  /** Changes with the content of the build and of a local model, as far as they can be seen. */
  String fingerprint();

  FlagEditor flagEditor();

  /** Flags to add so that the server places its model as it would without Tokenband. */
  default List<String> flagsThatKeepItsPlacement() {
    return List.of();
  }

  /** Of a server that this launcher has started. */
  FlagEffect flagEffect(RunningServer running);
}
