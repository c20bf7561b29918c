package dev.tokenband.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.Words;
import dev.tokenband.internal.support.http.Endpoint;
import dev.tokenband.internal.support.http.Http;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stands in front of the real server, and lies or breaks from its second measured run on. It is a
 * program: a wrapper script starts it where the server would start.
 */
public final class LyingRelay {
  private static final Duration LIMIT = Duration.ofSeconds(60);
  private static final int HONEST_COMPLETIONS = 2;
  private static final long SLOW_PHASE_MILLIS = 1100;

  private final Lie lie;
  private final Process server;
  private final Http upstream;
  private final AtomicInteger completions = new AtomicInteger();

  /** What it does. The slow ones stretch a phase past a second. */
  public enum Lie {
    NONE,
    SLOW_BUT_HONEST,
    SLOW_AND_OVERSTATES_DECODE,
    SLOW_AND_OVERSTATES_PREFILL,
    OVERSTATES_TIMINGS_COUNT,
    DROPS_EVERY_TENTH_TOKEN,
    CHANGES_THE_TEXT,
    SERVES_FROM_CACHE,
    TRUNCATES_PROMPT,
    SWAPS_PROMPT,
    ANSWERS_AS_ANOTHER_SERVER,
    STOPS_EARLY,
    STOPS_EARLY_AND_CLAIMS_ALL,
    BUFFERS,
    ERROR_UNDER_200,
    ENDS_WITHOUT_CLOSING,
    DIES_IN_PREFILL,
    DIES_MID_STREAM,
    HANGS_IN_PREFILL,
    HANGS_MID_STREAM
  }

  private LyingRelay(Lie lie, Process server, Path socket) {
    this.lie = lie;
    this.server = server;
    upstream = new Http(new Endpoint(URI.create("http://localhost"), socket, ""));
  }

  /** The script to name as the binary. Its test must use a Unix socket and one warm-up. */
  public static Path script(Path folder, Lie lie) {
    return Scripts.wrapper(
        folder,
        "exec "
            + Words.join(OtherJvm.command(LyingRelay.class, OtherJvm.QUICK_START))
            + " "
            + lie
            + " \"$real\" \"$@\"");
  }

  public static void main(String[] args) throws IOException {
    List<String> command = new ArrayList<>(List.of(args).subList(1, args.length));
    int host = command.indexOf("--host") + 1;
    Path front = Path.of(command.get(host));
    Path back = front.resolveSibling("real.sock");
    command.set(host, back.toString());
    LyingRelay relay =
        new LyingRelay(Lie.valueOf(args[0]), new ProcessBuilder(command).inheritIO().start(), back);
    try (ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      listener.bind(UnixDomainSocketAddress.of(front));
      while (true) {
        try (SocketChannel client = listener.accept()) {
          relay.serve(
              new BufferedInputStream(Channels.newInputStream(client)),
              new PrintStream(Channels.newOutputStream(client), true, UTF_8));
        } catch (TokenbandException notUpYet) {
          // The client sees a closed connection, as it would without the relay.
        }
      }
    }
  }

  private void serve(InputStream in, PrintStream out) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      head.append((char) in.read());
    }
    String path = head.toString().split(" ", -1)[1];
    Matcher length = Pattern.compile("(?i)content-length: (\\d+)").matcher(head);
    JsonNode body =
        length.find()
            ? Json.MAPPER.readTree(in.readNBytes(Integer.parseInt(length.group(1))))
            : null;
    if (body != null && body.path("stream").asBoolean()) {
      stream(
          (ObjectNode) body,
          completions.incrementAndGet() > HONEST_COMPLETIONS ? lie : Lie.NONE,
          out);
      return;
    }
    Http.Reply reply = body == null ? upstream.get(path, LIMIT) : upstream.post(path, body, LIMIT);
    out.print("HTTP/1.1 " + reply.status() + " X\r\nConnection: close\r\n\r\n" + reply.text());
  }

  /**
   * Replays the real answer at a pace of its own, and reports that pace unless it lies about it.
   */
  private void stream(ObjectNode request, Lie now, PrintStream out) {
    long received = System.nanoTime();
    out.print("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n");
    tamper(request, now);
    List<ObjectNode> events = fetch(request);
    ObjectNode ending = events.remove(events.size() - 1);
    if (now == Lie.STOPS_EARLY_AND_CLAIMS_ALL) {
      events = events.subList(0, events.size() / 2);
    }
    breakIf(now, Lie.DIES_IN_PREFILL, Lie.HANGS_IN_PREFILL);
    pause(
        now == Lie.SLOW_AND_OVERSTATES_PREFILL || now == Lie.SLOW_BUT_HONEST
            ? SLOW_PHASE_MILLIS
            : 0);
    boolean slow = now == Lie.SLOW_AND_OVERSTATES_DECODE || now == Lie.SLOW_BUT_HONEST;

    long first = System.nanoTime();
    for (int i = 0; i < events.size(); i++) {
      if (i == events.size() / 2) {
        breakIf(now, Lie.DIES_MID_STREAM, Lie.HANGS_MID_STREAM);
        if (now == Lie.ERROR_UNDER_200) {
          out.print("data: {\"error\":{\"code\":500,\"message\":\"Compute error.\"}}\n\n");
        }
        if (now == Lie.ERROR_UNDER_200 || now == Lie.ENDS_WITHOUT_CLOSING) {
          return;
        }
        if (now == Lie.CHANGES_THE_TEXT) {
          events.get(i).put("content", " forged");
        }
      }
      pause(i == 0 || now == Lie.BUFFERS ? 0 : slow ? SLOW_PHASE_MILLIS / (events.size() - 1) : 1);
      if (now != Lie.DROPS_EVERY_TENTH_TOKEN || i % 10 != 5) {
        out.print("data: " + events.get(i) + "\n\n");
      }
    }
    ObjectNode timings = (ObjectNode) ending.get("timings");
    timings.put(
        "prompt_ms", (first - received) / 1e6 / (now == Lie.SLOW_AND_OVERSTATES_PREFILL ? 1.1 : 1));
    double decodeMs =
        (System.nanoTime() - first) / 1e6 / (now == Lie.SLOW_AND_OVERSTATES_DECODE ? 1.1 : 1);
    timings.put("predicted_ms", now == Lie.BUFFERS ? SLOW_PHASE_MILLIS : decodeMs);
    if (now == Lie.OVERSTATES_TIMINGS_COUNT) {
      timings.put("predicted_n", events.size() * 11 / 10);
    }
    if (now == Lie.ANSWERS_AS_ANOTHER_SERVER) {
      ending.put("model", "another");
    }
    out.print("data: " + ending + "\n\n");
  }

  private void tamper(ObjectNode request, Lie now) {
    ArrayNode prompt = (ArrayNode) request.get("prompt");
    switch (now) {
      case SERVES_FROM_CACHE -> fetch(request.put("cache_prompt", true));
      case TRUNCATES_PROMPT -> prompt.remove(prompt.size() - 1);
      case SWAPS_PROMPT -> prompt.add(prompt.remove(1));
      case STOPS_EARLY -> request.put("n_predict", request.get("n_predict").asInt() - 1);
      default -> {}
    }
  }

  private List<ObjectNode> fetch(ObjectNode request) {
    List<ObjectNode> events = new ArrayList<>();
    upstream.stream(
        "/completion",
        request,
        () -> LIMIT,
        (nanos, data, offset, length) -> {
          try {
            events.add((ObjectNode) Json.MAPPER.readTree(data, offset, length));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
    return events;
  }

  private void breakIf(Lie now, Lie dies, Lie hangs) {
    if (now == dies) {
      System.err.println("CUDA error: out of memory");
      server.destroyForcibly();
      Runtime.getRuntime().halt(134);
    }
    pause(now == hangs ? LIMIT.toMillis() * 10 : 0);
  }

  private static void pause(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
