package dev.tokenband.testing;

import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.server.llama.gguf.SyntheticModels;
import dev.tokenband.internal.server.llama.install.Binaries;
import dev.tokenband.internal.server.llama.install.ServerBinary;
import java.nio.file.Path;
import java.util.Map;

/** The default llama.cpp release and the embedded models, from the user's own Tokenband cache. */
public final class RealServer {
  private RealServer() {}

  public static Path cache() {
    return Settings.from(Map.of()).cache();
  }

  /** The default release, installed on first use. PATH is ignored: tests know this release. */
  public static ServerBinary binary() {
    // The pom sets this property for the tests that `mvn test` runs.
    if (Boolean.getBoolean("quick.tier")) {
      throw new IllegalStateException(
          "This test uses a real server, but `mvn test` runs only tests that need none."
              + " Put @NeedsServer on it or on its class.");
    }
    return Binaries.locate("", Binaries.DEFAULT_RELEASE, cache(), false, System.out::println);
  }

  public static Path model(String spec) {
    return SyntheticModels.cached(spec, cache());
  }
}
