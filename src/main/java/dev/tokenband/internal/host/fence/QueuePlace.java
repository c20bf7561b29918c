package dev.tokenband.internal.host.fence;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A place in a first-come, first-served queue across threads and processes. It is a lock on the
 * byte of a shared file whose position is the time of arrival, so it ends with its process.
 */
final class QueuePlace implements AutoCloseable {
  private static final long POLL_MILLIS = 25;

  // Closing any channel on a file drops the whole JVM's locks on it, so all places share one.
  private static final Map<Path, SharedChannel> OPEN = new HashMap<>();

  private final Path file;
  private final FileChannel channel;
  private @Nullable FileLock place;

  private record SharedChannel(FileChannel channel, AtomicInteger users) {}

  private QueuePlace(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /**
   * Returns once all who came earlier have left, or {@code waitsOn} is false. That is asked many
   * times a second.
   */
  static QueuePlace reachHead(Path file, BooleanSupplier waitsOn) {
    try {
      QueuePlace queued = open(file);
      try {
        queued.await(waitsOn);
        return queued;
      } catch (IOException | InterruptedException | RuntimeException e) {
        queued.close();
        throw e;
      }
    } catch (IOException e) {
      throw TokenbandException.cannot("lock " + file, e);
    } catch (InterruptedException e) {
      throw TokenbandException.interrupted("the lock " + file, e);
    }
  }

  private static QueuePlace open(Path file) throws IOException {
    synchronized (OPEN) {
      SharedChannel shared = OPEN.get(file);
      if (shared == null) {
        shared =
            new SharedChannel(
                FileChannel.open(file, StandardOpenOption.WRITE), new AtomicInteger());
        OPEN.put(file, shared);
      }
      shared.users().incrementAndGet();
      return new QueuePlace(file, shared.channel());
    }
  }

  private void await(BooleanSupplier waitsOn) throws IOException, InterruptedException {
    while ((place = tryLock(ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()), 1)) == null) {
      Thread.sleep(1);
    }
    long position = place.position();
    FileLock allEarlier;
    while ((allEarlier = tryLock(0, position)) == null) {
      if (!waitsOn.getAsBoolean()) {
        return;
      }
      Thread.sleep(POLL_MILLIS);
    }
    allEarlier.release();
  }

  private @Nullable FileLock tryLock(long position, long size) throws IOException {
    try {
      return channel.tryLock(position, size, false);
    } catch (OverlappingFileLockException heldInThisJvm) {
      return null;
    }
  }

  @Override
  public void close() {
    synchronized (OPEN) {
      try {
        if (requireNonNull(OPEN.get(file)).users().decrementAndGet() == 0) {
          OPEN.remove(file);
          channel.close();
        } else if (place != null) {
          place.release();
        }
      } catch (IOException e) {
        throw TokenbandException.cannot("leave the queue " + file, e);
      }
    }
  }
}
