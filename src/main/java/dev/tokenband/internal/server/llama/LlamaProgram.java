package dev.tokenband.internal.server.llama;

import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.host.fence.FencedLaunch;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.server.llama.install.ServerBinary;
import dev.tokenband.internal.support.Secrets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One build of llama-server, and how it is run: as a process, or in a container. */
sealed interface LlamaProgram permits LlamaBinary, LlamaImage {
  FlagTable flagTable();

  Setup.Build build();

  Setup.@Nullable Image image();

  /** Empty where the build's other programs are out of reach. */
  Optional<ServerBinary> binary();

  /** Why it cannot be put in a network namespace, if it cannot. */
  Optional<String> needsNetwork(Flags flags);

  FencedLaunch prepare(FencePlan fences, boolean wantNetns);

  /** Where it must listen, if it gets no socket, to be reached on our loopback address. */
  String listenHost();

  /** A new map, which may be added to. */
  Map<String, String> environment();

  /** The command line for a receipt. */
  List<String> shownCommand(List<String> flags);

  ServerProcess start(FencedLaunch launch, Start start);

  /** Our path of a file that the server has named. */
  Path ourPath(Path itsPath);

  /** What was kept from the server. */
  List<String> warnings();

  /** One start. {@code port} is not positive where the server listens on a socket. */
  record Start(
      List<String> flags,
      Map<String, String> env,
      int port,
      FencePlan fences,
      Path log,
      Secrets secrets) {}
}
