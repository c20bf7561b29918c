package dev.tokenband.internal.host.telemetry;

import java.util.List;
import java.util.Optional;
import oshi.software.os.InternetProtocolStats;

/** Who listens on this machine's TCP ports. */
public final class Listeners {
  private Listeners() {}

  /** Their pids, with -1 for another user's. Empty where the system lists no sockets at all. */
  public static Optional<List<Long>> on(int port) {
    List<InternetProtocolStats.IPConnection> sockets =
        Oshi.ifItWorks(() -> Oshi.os().getInternetProtocolStats().getConnections())
            .orElse(List.of());
    return sockets.isEmpty()
        ? Optional.empty()
        : Optional.of(
            sockets.stream()
                .filter(
                    socket ->
                        socket.getState() == InternetProtocolStats.TcpState.LISTEN
                            && socket.getLocalPort() == port)
                .map(socket -> (long) socket.getowningProcessId())
                .toList());
  }

  /** The process's name, or empty once it has ended. */
  public static String nameOf(long pid) {
    return ProcessReading.of(pid).map(ProcessReading::name).orElse("");
  }
}
