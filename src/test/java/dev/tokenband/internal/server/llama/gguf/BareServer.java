package dev.tokenband.internal.server.llama.gguf;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.server.llama.install.ServerBinary;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Words;
import dev.tokenband.internal.support.http.Endpoint;
import dev.tokenband.internal.support.http.Http;
import dev.tokenband.internal.support.http.UnreachableException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A real llama-server with nothing of Tokenband around it, to show what it makes of a file. */
final class BareServer implements AutoCloseable {
  private static final Duration LIMIT = Duration.ofMinutes(1);

  private final Path folder;
  private final Process process;
  private final Http http;

  BareServer(ServerBinary binary, Path model, String... flags)
      throws IOException, InterruptedException {
    folder = Files.createTempDirectory("tokenband-bare");
    Path socket = folder.resolve("s.sock");
    List<String> command =
        new ArrayList<>(
            List.of(
                binary.executable().toString(),
                "-m",
                model.toString(),
                "--host",
                socket.toString()));
    command.addAll(Words.split("-t 1 -c 1024 -np 1"));
    command.addAll(List.of(flags));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile());
    builder.environment().putAll(binary.env());
    http = new Http(new Endpoint(URI.create("http://localhost"), socket, ""));
    process = builder.start();
    long start = System.nanoTime();
    while (!isReady()) {
      if (!process.isAlive() || Numbers.secondsSince(start) > LIMIT.toSeconds()) {
        String log = log();
        close();
        throw new AssertionError("The server did not become ready:\n" + log);
      }
      Thread.sleep(20);
    }
  }

  private boolean isReady() {
    try {
      return http.get("/health", LIMIT).status() == 200;
    } catch (UnreachableException notYet) {
      return false;
    }
  }

  JsonNode post(String path, Map<String, Object> body) {
    return http.post(path, Json.MAPPER.valueToTree(body), LIMIT).json();
  }

  /** Twenty-four greedy tokens. */
  JsonNode complete(String prompt) {
    return post(
        "/completion",
        Map.of("prompt", prompt, "n_predict", 24, "temperature", 0, "cache_prompt", false));
  }

  String log() throws IOException {
    return new String(
        Files.readAllBytes(folder.resolve("log")), java.nio.charset.StandardCharsets.UTF_8);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    Disk.deleteTree(folder);
  }
}
