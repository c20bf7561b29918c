package dev.tokenband.benchmarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Passes bytes between clients and a server, and times each chat request's first token on the way.
 * It shows whether clients disagree on a wait, or really waited for different times.
 */
final class TimingRelay implements AutoCloseable {
  private static final Pattern TOKEN = Pattern.compile("\"content\": ?\"[^\"]");

  private final URI server;
  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final BlockingQueue<Double> ttfts = new LinkedBlockingQueue<>();

  TimingRelay(String url) throws IOException {
    server = URI.create(url);
    threads.execute(this::accept);
  }

  String url() {
    return "http://127.0.0.1:" + listener.getLocalPort() + server.getRawPath();
  }

  /** In milliseconds, since the last call. */
  List<Double> takeTtfts() {
    List<Double> taken = new ArrayList<>();
    ttfts.drainTo(taken);
    return taken;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdown();
  }

  private void accept() {
    try {
      while (true) {
        relay(listener.accept(), new Socket(server.getHost(), server.getPort()));
      }
    } catch (IOException e) {
      if (!listener.isClosed()) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private void relay(Socket client, Socket upstream) {
    AtomicReference<Long> asked = new AtomicReference<>();
    Consumer<String> onRequest =
        text -> {
          if (text.startsWith("POST /v1/chat/completions")) {
            asked.set(System.nanoTime());
          }
        };
    Consumer<String> onAnswer =
        text -> {
          if (asked.get() != null && TOKEN.matcher(text).find()) {
            ttfts.add((System.nanoTime() - asked.getAndSet(null)) / 1e6);
          }
        };
    threads.execute(() -> copy(client, upstream, onRequest));
    threads.execute(() -> copy(upstream, client, onAnswer));
  }

  private static void copy(Socket from, Socket to, Consumer<String> watcher) {
    byte[] buffer = new byte[1 << 16];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
        watcher.accept(new String(buffer, 0, length, ISO_8859_1));
        to.getOutputStream().write(buffer, 0, length);
      }
    } catch (IOException closed) {
      // The other direction has ended the connection.
    }
  }
}
