package dev.tokenband.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.support.Json;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ServerSocketFactory;

/** A server on a loopback port that answers byte by byte as its test says, right or wrong. */
public final class Loopback implements AutoCloseable {
  /** Answers one request. The connection is closed when it returns. */
  @FunctionalInterface
  public interface Handler {
    void answer(Call call) throws IOException, InterruptedException;
  }

  private final ServerSocket listener;
  private final Handler handler;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger requests = new AtomicInteger();

  public Loopback(Handler handler) {
    this(ServerSocketFactory.getDefault(), handler);
  }

  public Loopback(ServerSocketFactory sockets, Handler handler) {
    this.handler = handler;
    try {
      listener = sockets.createServerSocket(0, 1024, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    threads.execute(this::acceptAll);
  }

  public int port() {
    return listener.getLocalPort();
  }

  public String url() {
    return "http://127.0.0.1:" + port();
  }

  public int requests() {
    return requests.get();
  }

  private void acceptAll() {
    try {
      while (true) {
        Socket socket = listener.accept();
        threads.execute(() -> serve(socket));
      }
    } catch (IOException | java.util.concurrent.RejectedExecutionException e) {
      // The test is over.
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      socket.setTcpNoDelay(true);
      Call call = new Call(socket.getInputStream(), socket.getOutputStream());
      requests.incrementAndGet();
      handler.answer(call);
    } catch (IOException | InterruptedException e) {
      // The client hung up, or the test is over.
    }
  }

  @Override
  public void close() {
    try {
      listener.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      threads.shutdownNow();
    }
  }

  /** One request, and the means to answer it. */
  public static final class Call {
    private final InputStream in;
    private final OutputStream out;
    private final String path;
    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final JsonNode json;

    public Call(InputStream input, OutputStream out) throws IOException {
      this.in = new BufferedInputStream(input, 1024);
      this.out = out;
      path = line().split(" ", -1)[1];
      for (String line = line(); !line.isEmpty(); line = line()) {
        String[] parts = line.split(": ", 2);
        headers.put(parts[0], parts[1]);
      }
      int length = Integer.parseInt(headers.getOrDefault("Content-Length", "0"));
      json = Json.MAPPER.readTree(in.readNBytes(length));
    }

    private String line() throws IOException {
      StringBuilder line = new StringBuilder();
      for (int c = in.read(); c != '\n'; c = in.read()) {
        if (c < 0) {
          throw new EOFException();
        }
        line.append((char) c);
      }
      return line.toString().strip();
    }

    public String path() {
      return path;
    }

    public String header(String name) {
      return headers.getOrDefault(name, "");
    }

    public JsonNode json() {
      return json;
    }

    public void raw(String text) throws IOException {
      raw(text.getBytes(UTF_8));
    }

    public void raw(byte[] bytes) throws IOException {
      out.write(bytes);
      out.flush();
    }

    public void reply(int status, String body) throws IOException {
      raw(
          "HTTP/1.1 %s Status\r\nContent-Type: %s\r\nContent-Length: %s\r\n\r\n%s"
              .formatted(
                  status,
                  body.startsWith("<") ? "text/html" : "application/json",
                  body.getBytes(UTF_8).length,
                  body));
    }

    public void beginStream() throws IOException {
      raw(
          "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n");
    }

    /** The text in HTTP's chunked framing. */
    public static String chunk(String text) {
      return Integer.toHexString(text.getBytes(UTF_8).length) + "\r\n" + text + "\r\n";
    }

    public void event(String data) throws IOException {
      raw(chunk("data: " + data + "\n\n"));
    }

    public void endStream() throws IOException {
      raw("0\r\n\r\n");
    }

    /** Sends nothing more, until the client gives up. */
    public void hang() throws IOException {
      in.transferTo(OutputStream.nullOutputStream());
    }
  }
}
