package dev.tokenband.features.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.Fence;
import dev.tokenband.Fenced;
import dev.tokenband.LlamaServer;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real server fetches a model from a stand-in for the hub, on loopback. */
@NeedsServer
class DownloadTest {
  private static final String COMMIT = "0123456789abcdef0123456789abcdef01234567";

  @TempDir Path folder;

  static class Suite {
    @Test
    @LlamaServer(
        args = "-hf example/tiny-GGUF -t 1",
        env = {"MODEL_ENDPOINT=${hub}/", "LLAMA_CACHE=${store}"})
    @Fenced(Fence.NETNS)
    @Context(64)
    @Workload(tokens = 256, repeats = 1)
    @ExpectBand(min = 0.01)
    void fromTheHub() {}
  }

  @Test
  void theDownloadHappensBeforeTheFenceGoesUp() throws IOException {
    byte[] model = Files.readAllBytes(RealServer.model("synthetic:tiny"));
    String refs = "{\"branches\": [{\"name\": \"main\", \"targetCommit\": \"" + COMMIT + "\"}]}";
    String tree =
        "[{\"type\": \"file\", \"path\": \"tiny-Q8_0.gguf\", \"size\": "
            + model.length
            + ", \"lfs\": {\"oid\": \""
            + Hashes.sha256(model)
            + "\"}}]";
    HttpServer hub =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    hub.createContext(
        "/",
        exchange -> {
          String path = exchange.getRequestURI().getPath();
          byte[] body =
              path.endsWith(".gguf")
                  ? model
                  : (path.endsWith("/refs") ? refs : path.contains("/tree/") ? tree : "")
                      .getBytes(UTF_8);
          boolean headOnly = exchange.getRequestMethod().equals("HEAD");
          exchange.sendResponseHeaders(
              body.length == 0 ? 404 : 200, headOnly || body.length == 0 ? -1 : body.length);
          exchange.getResponseBody().write(headOnly ? new byte[0] : body);
          exchange.close();
        });
    hub.start();
    Gate gate =
        new Gate(Suite.class, folder.resolve("out"))
            .set("hub", "http://127.0.0.1:" + hub.getAddress().getPort())
            .set("store", folder.resolve("store"));
    try {
      TestReceipt receipt = gate.run("fromTheHub").passed().receipt();

      assertThat(receipt.fencesHeld()).contains("netns");
      assertThat(receipt.setup().model().name()).isEqualTo("tiny-Q8_0.gguf");
    } finally {
      hub.stop(0);
    }
    gate.set("tokenband.offline", true).run("fromTheHub").passed();
  }
}
