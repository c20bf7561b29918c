package dev.tokenband.internal.host.fence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.internal.support.Progress;
import dev.tokenband.testing.ChildJvm;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Uses a folder of its own for the lock, so as not to queue behind real measurements. */
class MachineLockTest {
  @TempDir Path folder;
  private final BlockingQueue<String> said = new LinkedBlockingQueue<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  /** Takes the lock in the given folder, and holds it until its input ends. */
  static final class Holder {
    private Holder() {}

    public static void main(String[] arguments) throws IOException {
      Progress progress = System.out::println;
      try (MachineLock ignored =
          MachineLock.acquire(Path.of(arguments[0]), "OtherBuild.test", progress)) {
        System.out.println("holding");
        System.in.transferTo(OutputStream.nullOutputStream());
      }
    }
  }

  @AfterEach
  void endThreads() {
    threads.shutdownNow();
  }

  @Test
  void threadsTakeTurns() throws Exception {
    AtomicInteger inside = new AtomicInteger();
    Callable<Integer> visit =
        () -> {
          try (MachineLock ignored = MachineLock.acquire(folder, "thread", Progress.SILENT)) {
            inside.incrementAndGet();
            Thread.sleep(10);
            return inside.getAndDecrement();
          }
        };
    for (Future<Integer> company : threads.invokeAll(Collections.nCopies(8, visit))) {
      assertThat(company.get()).isEqualTo(1);
    }
  }

  @Test
  void aWaiterNamesTheHolderAndGetsTheLockWhenThatIsKilled() throws Exception {
    Process other = new ChildJvm(folder).start(Holder.class, folder.toString());
    try {
      assertThat(other.inputReader().readLine()).isEqualTo("holding");
      Future<MachineLock> waiter = queue();
      assertThat(said.poll(60, TimeUnit.SECONDS))
          .startsWith(
              "Waiting for the machine-wide lock, held by OtherBuild.test (pid " + other.pid());
      assertThat(waiter).isNotDone();
      other.toHandle().destroyForcibly();
      waiter.get(60, TimeUnit.SECONDS).close();
    } finally {
      other.destroyForcibly();
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void anotherUserWaitsWhateverTheUmaskAndTemporaryFolder() throws Exception {
    Path shared = Files.createDirectory(folder.resolve("shared"));
    ChildJvm stranger =
        new ChildJvm(folder).property("java.io.tmpdir", "/var/tmp").asOrdinaryUser();
    Process first =
        new ChildJvm(folder)
            .through("sh", "-c", "umask 077; exec \"$@\"", "sh")
            .start(Holder.class, shared.toString());
    try {
      assertThat(first.inputReader().readLine()).isEqualTo("holding");
      Process second = stranger.start(Holder.class, shared.toString());
      second.getOutputStream().close();
      assertThat(second.inputReader().readLine()).contains("(pid " + first.pid() + ", user ");
      first.getOutputStream().close();
      assertThat(second.inputReader().lines()).endsWith("holding");
      assertThat(second.waitFor()).isZero();
    } finally {
      first.destroyForcibly();
    }
  }

  @Test
  void anInterruptEndsTheWaitAndTakesNothingFromTheHolder() throws Exception {
    try (MachineLock ignored = MachineLock.acquire(folder, "first\u001b\nline", Progress.SILENT)) {
      Thread me = Thread.currentThread();
      assertThatThrownBy(() -> MachineLock.acquire(folder, "second", line -> me.interrupt()))
          .hasMessageStartingWith("Interrupted while waiting for the lock");
      assertThat(Thread.interrupted()).isTrue();

      Process other = new ChildJvm(folder).start(Holder.class, folder.toString());
      other.getOutputStream().close();
      assertThat(other.inputReader().readLine()).contains("held by first  line (pid ");
      other.destroyForcibly().waitFor();
    }
  }

  @Test
  void aHolderThatComesStraightBackQueuesBehindTheWaiter() throws Exception {
    MachineLock first = MachineLock.acquire(folder, "first", Progress.SILENT);
    Process other = new ChildJvm(folder).start(Holder.class, folder.toString());
    try {
      assertThat(other.inputReader().readLine()).startsWith("Waiting");
      first.close();
      first.close();
      Future<MachineLock> again = queue();
      assertThat(other.inputReader().lines().anyMatch("holding"::equals)).isTrue();
      assertThat(again).isNotDone();
      other.getOutputStream().close();
      again.get(60, TimeUnit.SECONDS).close();
    } finally {
      other.destroyForcibly();
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aLinkInTheLocksPlaceIsRefusedAndItsTargetKept() throws IOException {
    Path notes = Files.writeString(folder.resolve("notes"), "mine");
    Files.createSymbolicLink(folder.resolve("tokenband.holder"), notes);
    assertThatThrownBy(() -> MachineLock.acquire(folder, "test", Progress.SILENT))
        .hasMessageContaining("tokenband.holder to be a plain file");
    assertThat(notes).hasContent("mine");
  }

  @Test
  void threadsAndJvmsAreServedInTheOrderOfTheirArrival() throws Exception {
    MachineLock first = MachineLock.acquire(folder, "first", Progress.SILENT);
    BlockingQueue<Integer> served = new LinkedBlockingQueue<>();
    List<Future<?>> waiters = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      waiters.add(i % 4 == 2 ? queueJvm(served, i) : queueThread(served, i));
    }

    first.close();

    for (Future<?> waiter : waiters) {
      waiter.get(60, TimeUnit.SECONDS);
    }
    assertThat(served).containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aSuspendedWaiterDoesNotHoldUpThoseBehindIt() throws Exception {
    MachineLock first = MachineLock.acquire(folder, "first", Progress.SILENT);
    Process suspended = new ChildJvm(folder).start(Holder.class, folder.toString());
    try {
      assertThat(suspended.inputReader().readLine()).startsWith("Waiting");
      assertThat(new ProcessBuilder("sh", "-c", "kill -STOP " + suspended.pid()).start().waitFor())
          .isZero();
      Future<MachineLock> behind = queue();
      assertThat(said.poll(60, TimeUnit.SECONDS)).startsWith("Waiting");
      first.close();

      behind.get(60, TimeUnit.SECONDS).close();
    } finally {
      suspended.destroyForcibly();
    }
  }

  private Future<?> queueThread(BlockingQueue<Integer> served, int number)
      throws InterruptedException {
    CountDownLatch waiting = new CountDownLatch(1);
    Future<?> done =
        threads.submit(
            () -> {
              try (MachineLock ignored =
                  MachineLock.acquire(folder, "thread", line -> waiting.countDown())) {
                served.add(number);
              }
            });
    waiting.await();
    return done;
  }

  private Future<?> queueJvm(BlockingQueue<Integer> served, int number) throws IOException {
    Process other = new ChildJvm(folder).start(Holder.class, folder.toString());
    assertThat(other.inputReader().readLine()).startsWith("Waiting");
    return threads.submit(
        () -> {
          assertThat(other.inputReader().lines().anyMatch("holding"::equals)).isTrue();
          served.add(number);
          return other.destroyForcibly().waitFor();
        });
  }

  private Future<MachineLock> queue() {
    return threads.submit(() -> MachineLock.acquire(folder, "waiter", said::add));
  }
}
