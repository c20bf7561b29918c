package dev.tokenband.internal.server.launch;

import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;

/** TCP ports for the servers that we start. */
public final class Ports {
  public static final String LOOPBACK = "127.0.0.1";

  private Ports() {}

  /** The port that an address names or implies. */
  public static int of(URI address) {
    if (address.getPort() > 0) {
      return address.getPort();
    }
    return "https".equalsIgnoreCase(address.getScheme()) ? 443 : 80;
  }

  /**
   * The wanted port, or any for 0. A taken port is refused here, or the server that holds it would
   * answer in place of ours.
   */
  public static int free(String host, int wanted) {
    try (ServerSocket probe = new ServerSocket(wanted, 1, InetAddress.getByName(host))) {
      return probe.getLocalPort();
    } catch (IOException | IllegalArgumentException e) {
      throw new TokenbandException(
          "Cannot listen on %s:%s: %s. Remove --host and --port from args, or stop what is using that port."
              .formatted(host, wanted, e.getMessage()),
          e);
    }
  }
}
