package dev.tokenband.internal.run;

import dev.tokenband.Receipt;
import dev.tokenband.Server;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.support.TokenbandException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of a test method. JUnit resolves them before the test starts, so they are bound
 * later.
 */
public final class TestParameters {
  private volatile @Nullable Supplier<ResultFile> result;
  private volatile @Nullable ServerUnderTest server;

  public Receipt receipt() {
    return new ReceiptView(() -> bound(result, "Receipt").get());
  }

  public Server server() {
    return new LiveServer(() -> bound(server, "Server"));
  }

  void bind(ServerUnderTest running, Supplier<ResultFile> soFar) {
    result = soFar;
    server = running;
  }

  /** The receipt stays readable; the server is gone. */
  void release() {
    server = null;
  }

  private static <T> T bound(@Nullable T value, String type) {
    if (value == null) {
      throw new TokenbandException(
          "This " + type + " works only inside its test method. Use it there.");
    }
    return value;
  }
}
