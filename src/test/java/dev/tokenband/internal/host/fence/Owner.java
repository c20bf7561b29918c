package dev.tokenband.internal.host.fence;

import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.support.KernelFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;

/** The JVM that gets killed. It starts an unruly server, prints three lines and waits. */
final class Owner {
  private Owner() {}

  /** Arguments: host kind, folder, and "frozen", "running" or "prepared"; then a stop command. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[1]);
    try (FencedLaunch launch = HostKind.valueOf(arguments[0]).prepare(FencePlan.NONE)) {
      String fences = "";
      if (!arguments[2].equals("prepared")) {
        String[] stop = Arrays.copyOfRange(arguments, 3, arguments.length);
        ServerProcess server = Scripts.start(launch, folder, Scripts.UNRULY, stop);
        UninterruptibleWait.until(
            Duration.ofSeconds(60),
            () -> KernelFiles.words(KernelFiles.read(folder.resolve("pids"))).size() == 4);
        if (arguments[2].equals("frozen") && !server.freeze()) {
          throw new IllegalStateException("not frozen");
        }
        fences = server.fences().toString();
      }
      System.out.println("ready\n" + launch.scratch() + "\n" + fences);
      // A JVM that loses its test ends by itself.
      System.in.transferTo(OutputStream.nullOutputStream());
    }
  }
}
