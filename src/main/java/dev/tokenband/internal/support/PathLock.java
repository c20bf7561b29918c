package dev.tokenband.internal.support;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** An exclusive lock on a file, across threads and processes. It ends with its process. */
public final class PathLock implements AutoCloseable {
  private static final long POLL_MILLIS = 25;

  // Closing any channel on a file drops the whole JVM's lock on it, so threads queue here first.
  private static final Map<Path, Semaphore> TURNS = new ConcurrentHashMap<>();

  private final Semaphore turn;
  private final FileChannel channel;

  private PathLock(Semaphore turn, FileChannel channel) {
    this.turn = turn;
    this.channel = channel;
  }

  /** Blocks until the lock is free, calling {@code whileWaiting} many times a second. */
  public static PathLock acquire(Path file, Runnable whileWaiting) {
    Disk.createFolder(Disk.folderOf(file));
    Semaphore turn = turnOf(file);
    try {
      while (!turn.tryAcquire(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        whileWaiting.run();
      }
      try {
        return new PathLock(turn, lockedChannel(file, whileWaiting));
      } catch (IOException | InterruptedException | RuntimeException e) {
        turn.release();
        throw e;
      }
    } catch (IOException e) {
      throw TokenbandException.cannot("lock " + file, e);
    } catch (InterruptedException e) {
      throw TokenbandException.interrupted("the lock " + file, e);
    }
  }

  /** Whether nobody held it a moment ago. */
  public static boolean isFree(Path file) {
    Semaphore turn = turnOf(file);
    if (!turn.tryAcquire()) {
      return false;
    }
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      return tryLock(channel);
    } catch (IOException e) {
      throw TokenbandException.cannot("lock " + file, e);
    } finally {
      turn.release();
    }
  }

  private static Semaphore turnOf(Path file) {
    return TURNS.computeIfAbsent(file.toAbsolutePath().normalize(), key -> new Semaphore(1, true));
  }

  private static FileChannel lockedChannel(Path file, Runnable whileWaiting)
      throws IOException, InterruptedException {
    // Linux refuses O_CREAT on another user's file in a sticky folder, even when it is writable.
    FileChannel channel =
        Files.exists(file)
            ? FileChannel.open(file, StandardOpenOption.WRITE)
            : FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    try {
      while (!tryLock(channel)) {
        whileWaiting.run();
        Thread.sleep(POLL_MILLIS);
      }
      return channel;
    } catch (IOException | InterruptedException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  private static boolean tryLock(FileChannel channel) throws IOException {
    try {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException heldByAnotherClassLoader) {
      return false;
    }
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw TokenbandException.cannot("release a lock", e);
    } finally {
      turn.release();
    }
  }
}
