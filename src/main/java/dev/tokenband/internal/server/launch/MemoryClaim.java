package dev.tokenband.internal.server.launch;

/**
 * What a server's weights need of the machine's RAM. The free memory that a system reports does not
 * show all of it.
 *
 * @param file two servers share the pages of one mapped file; empty where it is not known
 * @param mapped whether the weights count as free, although losing them would slow the server
 * @param sharedGpuMib what a GPU without memory of its own takes from RAM
 */
public record MemoryClaim(String file, double weightsMib, boolean mapped, double sharedGpuMib) {
  public static final MemoryClaim UNKNOWN = new MemoryClaim("", 0, false, 0);

  public double mappedMib() {
    return mapped ? weightsMib : 0;
  }
}
