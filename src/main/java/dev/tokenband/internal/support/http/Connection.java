package dev.tokenband.internal.support.http;

import dev.tokenband.internal.support.TokenbandException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** One socket with a deadline. It is a channel, so that an interrupt ends any call on it. */
final class Connection implements AutoCloseable {
  private static final Duration CONNECT_LIMIT = Duration.ofSeconds(10);
  private static final Duration LONGEST_LIMIT = Duration.ofDays(365);
  private static final Pattern NEEDS_NO_LOOKUP = Pattern.compile("localhost|[\\d.]+|\\[.*]");

  private volatile @Nullable SocketChannel channel;
  private volatile long deadline;
  private volatile boolean expired;
  private Duration limit = Duration.ZERO;
  private InputStream input = InputStream.nullInputStream();
  private OutputStream output = OutputStream.nullOutputStream();
  private long lastReadNanos;

  void open(Endpoint endpoint, Duration wholeLimit) throws IOException {
    allow(wholeLimit.compareTo(CONNECT_LIMIT) < 0 ? wholeLimit : CONNECT_LIMIT, System.nanoTime());
    DeadlineWatchdog.watch(this);
    Path socket = endpoint.socket();
    if (socket != null) {
      connect(UnixDomainSocketAddress.of(socket));
      return;
    }
    URI base = endpoint.base();
    boolean tls = "https".equalsIgnoreCase(base.getScheme());
    int port = base.getPort() >= 0 ? base.getPort() : tls ? 443 : 80;
    SocketChannel tcp = connectToAny(resolve(base.getHost()), port);
    tcp.setOption(StandardSocketOptions.TCP_NODELAY, true);
    if (tls) {
      secure(tcp, base.getHost(), port);
    }
  }

  /** A look-up cannot be interrupted, so a name that may need one is resolved on another thread. */
  private InetAddress[] resolve(String host) throws IOException {
    if (NEEDS_NO_LOOKUP.matcher(host).matches()) {
      return InetAddress.getAllByName(host);
    }
    FutureTask<InetAddress[]> lookup = new FutureTask<>(() -> InetAddress.getAllByName(host));
    Thread thread = new Thread(lookup, "tokenband-lookup");
    thread.setDaemon(true);
    thread.start();
    try {
      return lookup.get(limit.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      throw TokenbandException.interrupted("the address of " + host, e);
    } catch (ExecutionException | TimeoutException e) {
      throw new UnknownHostException("the host name is unknown");
    }
  }

  private SocketChannel connectToAny(InetAddress[] addresses, int port) throws IOException {
    for (int i = 0; ; i++) {
      try {
        return connect(new InetSocketAddress(addresses[i], port));
      } catch (IOException e) {
        if (i == addresses.length - 1 || e instanceof ClosedChannelException) {
          throw e;
        }
        closeChannel();
      }
    }
  }

  private SocketChannel connect(SocketAddress address) throws IOException {
    SocketChannel opened =
        address instanceof InetSocketAddress
            ? SocketChannel.open()
            : SocketChannel.open(StandardProtocolFamily.UNIX);
    channel = opened;
    opened.connect(address);
    use(Channels.newInputStream(opened), Channels.newOutputStream(opened));
    return opened;
  }

  private void secure(SocketChannel tcp, String host, int port) throws IOException {
    SSLContext context;
    try {
      context = SSLContext.getDefault();
    } catch (NoSuchAlgorithmException e) {
      throw new SSLException("the JVM's trust store cannot be loaded", e);
    }
    SSLSocket tls =
        (SSLSocket) context.getSocketFactory().createSocket(tcp.socket(), host, port, true);
    SSLParameters parameters = tls.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    tls.setSSLParameters(parameters);
    tls.startHandshake();
    use(tls.getInputStream(), tls.getOutputStream());
  }

  private void use(InputStream in, OutputStream out) {
    output = out;
    input =
        new FilterInputStream(in) {
          @Override
          public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = super.read(buffer, offset, length);
            lastReadNanos = System.nanoTime();
            return count;
          }
        };
  }

  InputStream input() {
    return input;
  }

  OutputStream output() {
    return output;
  }

  long lastReadNanos() {
    return lastReadNanos;
  }

  /** Replaces the deadline. */
  void allow(Duration time, long fromNanos) {
    limit = time.compareTo(LONGEST_LIMIT) < 0 ? time : LONGEST_LIMIT;
    deadline = fromNanos + limit.toNanos();
  }

  /** The limit that ran out, if one did. */
  Optional<Duration> exceededLimit() {
    return expired ? Optional.of(limit) : Optional.empty();
  }

  void expireIfDue(long now) {
    if (now - deadline > 0) {
      expired = true;
      closeChannel();
    }
  }

  @Override
  public void close() {
    DeadlineWatchdog.release(this);
    closeChannel();
  }

  private void closeChannel() {
    SocketChannel open = channel;
    try {
      if (open != null) {
        open.close();
      }
    } catch (IOException e) {
      // The descriptor is released all the same, and the call has its own result to report.
    }
  }
}
