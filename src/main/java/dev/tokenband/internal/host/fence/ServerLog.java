package dev.tokenband.internal.host.fence;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Copies a server's output to a file, byte for byte but for its secrets. It goes on reading
 * whatever happens to the file, because a full pipe would stall the server.
 */
final class ServerLog {
  static final int HEAD_BYTES = 60 << 20;
  static final int TAIL_BYTES = 1 << 20;

  private final Path file;
  private final OutputStream out;
  private final Secrets secrets;
  private final List<CompletableFuture<Void>> readers = new CopyOnWriteArrayList<>();

  private long received;
  private byte[] tail = {};
  private boolean tailWritten;
  private volatile @Nullable String writeFailure;
  private volatile boolean flooded;

  ServerLog(Path file, Secrets secrets) {
    this.file = file;
    this.secrets = secrets;
    Disk.createFolder(Disk.folderOf(file));
    try {
      out = Files.newOutputStream(file);
    } catch (IOException e) {
      throw TokenbandException.cannot("write " + file, e);
    }
  }

  void follow(InputStream output) {
    readers.add(UninterruptibleWait.inBackground("log", () -> drain(output)));
  }

  /** Adds a line of our own. */
  void remark(String text) {
    append(("\n[tokenband] " + secrets.mask(text) + "\n").getBytes(UTF_8));
  }

  Optional<String> problem() {
    if (writeFailure == null && flooded) {
      return Optional.of(
          "The server flooded its log, so only the first "
              + (HEAD_BYTES >> 20)
              + " MiB and the last "
              + (TAIL_BYTES >> 20)
              + " MiB are kept. Lower its verbosity.");
    }
    return Optional.ofNullable(writeFailure);
  }

  /** Waits for the end of the output, but not for a stray process that keeps the pipe open. */
  void complete() {
    UninterruptibleWait.until(
        Duration.ofSeconds(1), () -> readers.stream().allMatch(Future::isDone));
    writeTail();
  }

  synchronized void close() {
    writeTail();
    try {
      out.close();
    } catch (IOException e) {
      failed(e);
    }
  }

  private void drain(InputStream output) {
    SecretFilter filter = new SecretFilter(secrets);
    byte[] chunk = new byte[1 << 16];
    try (output) {
      for (int length = output.read(chunk); length >= 0; length = output.read(chunk)) {
        append(filter.next(chunk, length));
      }
    } catch (IOException closed) {
      // Java closes a process's pipes when it ends.
    }
    append(filter.rest());
  }

  private synchronized void append(byte[] bytes) {
    int head = (int) Math.max(0, Math.min(bytes.length, HEAD_BYTES - received));
    write(bytes, 0, head);
    received += head;
    if (head < bytes.length && tail.length == 0) {
      tail = new byte[TAIL_BYTES];
    }
    for (int at = head; at < bytes.length; ) {
      int position = (int) ((received - HEAD_BYTES) % TAIL_BYTES);
      int length = Math.min(bytes.length - at, TAIL_BYTES - position);
      System.arraycopy(bytes, at, tail, position, length);
      at += length;
      received += length;
    }
    flooded = received > HEAD_BYTES + TAIL_BYTES;
  }

  private synchronized void writeTail() {
    long beyondHead = received - HEAD_BYTES;
    if (beyondHead <= 0 || tailWritten) {
      return;
    }
    tailWritten = true;
    int end = (int) ((beyondHead - 1) % TAIL_BYTES) + 1;
    if (flooded) {
      byte[] gap =
          ("\n[tokenband] " + (beyondHead - TAIL_BYTES) + " bytes left out\n").getBytes(UTF_8);
      write(gap, 0, gap.length);
      write(tail, end, TAIL_BYTES - end);
    }
    write(tail, 0, end);
  }

  private void write(byte[] bytes, int from, int length) {
    if (length > 0 && writeFailure == null) {
      try {
        out.write(bytes, from, length);
      } catch (ClosedChannelException late) {
        // A process that outlived the server still prints.
      } catch (IOException e) {
        failed(e);
      }
    }
  }

  private void failed(IOException failure) {
    writeFailure = TokenbandException.cannot("write " + file, failure).getMessage();
  }
}
