package dev.tokenband.internal.host.fence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.PathLock;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.atomic.AtomicBoolean;

/** Allows one measurement at a time on this machine, across threads, JVMs and users. */
public final class MachineLock implements AutoCloseable {
  private static final int MAX_HOLDER_BYTES = 1000;
  private static final double REMINDER_S = 30;

  /** A waiter that leaves the lock free for so long is suspended. */
  private static final double UNCLAIMED_S = 3;

  private final PathLock lock;
  private final Path holderFile;
  private final AtomicBoolean closed = new AtomicBoolean();

  private MachineLock(PathLock lock, Path holderFile) {
    this.lock = lock;
    this.holderFile = holderFile;
  }

  /** Waits until the machine is free, or the thread is interrupted, and says whom it waits for. */
  public static MachineLock acquire(String holder, Progress progress) {
    return acquire(sharedFolder(), holder, progress);
  }

  static MachineLock acquire(Path folder, String holder, Progress progress) {
    // The holder's name is in a separate file, because opening and closing the locked file would
    // drop this JVM's lock.
    Path holderFile = sharedFile(folder.resolve("tokenband.holder"));
    Path lockFile = sharedFile(folder.resolve("tokenband.lock"));
    Waiter waiter = new Waiter(holderFile, progress);
    try (QueuePlace ignored =
        QueuePlace.reachHead(
            sharedFile(folder.resolve("tokenband.queue")), () -> waiter.staysInLine(lockFile))) {
      PathLock lock = PathLock.acquire(lockFile, waiter);
      // Keeps the file fresh, so that no cleaner of old temporary files deletes a held lock.
      lockFile.toFile().setLastModified(System.currentTimeMillis());
      String user = System.getProperty("user.name");
      note(holderFile, holder + " (pid " + ProcessHandle.current().pid() + ", user " + user + ")");
      return new MachineLock(lock, holderFile);
    }
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      note(holderFile, "");
      lock.close();
    }
  }

  /** Not java.io.tmpdir, which differs between users and builds. */
  static Path sharedFolder() {
    return Path.of(
        Programs.onWindows()
            ? requireNonNullElse(System.getenv("PUBLIC"), "C:\\Users\\Public")
            : "/tmp");
  }

  private static Path sharedFile(Path file) {
    if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      try {
        createForEverybody(file);
      } catch (FileAlreadyExistsException createdMeanwhile) {
        // Checked below, like any file that was there before.
      } catch (IOException e) {
        throw TokenbandException.cannot("create the machine-wide lock " + file, e);
      }
    }
    if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) || !Files.isWritable(file)) {
      throw new TokenbandException(
          "The machine-wide lock needs "
              + file
              + " to be a plain file that every user can write. Have its owner delete it.");
    }
    return file;
  }

  private static void createForEverybody(Path file) throws IOException {
    if (Programs.onWindows()) {
      Files.createFile(file);
      return;
    }
    // Created under another name and then linked, so that other users never see it before they may
    // write to it.
    Path draft = Files.createTempFile(Disk.folderOf(file), "tokenband", ".draft");
    try {
      Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-rw-rw-"));
      Files.createLink(file, draft);
    } finally {
      Files.delete(draft);
    }
  }

  private static void note(Path holderFile, String text) {
    try {
      Files.write(
          holderFile,
          text.getBytes(UTF_8),
          StandardOpenOption.TRUNCATE_EXISTING,
          LinkOption.NOFOLLOW_LINKS);
    } catch (IOException diskFull) {
      // The lock holds all the same; waiters just cannot name its holder.
    }
  }

  /** Prints who holds the lock whenever that changes, and at intervals in between. */
  private static final class Waiter implements Runnable {
    private final Path holderFile;
    private final Progress progress;
    private final long since = System.nanoTime();
    private String named = "";
    private long heldAt = since;
    private double reminderDueS = 1;

    Waiter(Path holderFile, Progress progress) {
      this.holderFile = holderFile;
      this.progress = progress;
    }

    boolean staysInLine(Path lockFile) {
      if (!PathLock.isFree(lockFile)) {
        heldAt = System.nanoTime();
        run();
      }
      return Numbers.secondsSince(heldAt) < UNCLAIMED_S;
    }

    @Override
    public void run() {
      String holder = holder();
      double waitedS = Numbers.secondsSince(since);
      if (waitedS >= reminderDueS || !(holder.isEmpty() || holder.equals(named))) {
        named = holder;
        reminderDueS = waitedS + REMINDER_S;
        progress.status(
            "Waiting for the machine-wide lock, held by "
                + (holder.isEmpty() ? "another measurement" : holder)
                + (waitedS < 1 ? "" : "; " + Numbers.duration(waitedS) + " so far"));
      }
    }

    private String holder() {
      try (InputStream in = Files.newInputStream(holderFile, LinkOption.NOFOLLOW_LINKS)) {
        return new String(in.readNBytes(MAX_HOLDER_BYTES), UTF_8).replaceAll("\\p{Cc}", " ");
      } catch (IOException unknown) {
        return "";
      }
    }
  }
}
