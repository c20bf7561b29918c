package dev.tokenband.internal.run;

import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.host.fence.MachineLock;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.support.Progress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One test's hold on the machine-wide lock. A shared server and the lock pass together from one
 * test to the next, so the server never idles beside another measurement.
 */
final class MachineTurn implements AutoCloseable {
  private static final ThreadLocal<Boolean> IN_A_TEST = ThreadLocal.withInitial(() -> false);
  private static final AtomicReference<@Nullable Idle> IDLE = new AtomicReference<>();
  private static final Map<Path, Integer> STARTS_BY_FOLDER = new ConcurrentHashMap<>();

  private record Idle(Object group, List<Object> key, SharedStart start, MachineLock lock) {
    void stop() {
      try (lock;
          RunningServer server = start.server()) {
        ServerUnderTest.requireSound(server, "after an earlier test that shared it");
      }
    }
  }

  private final TestPlan plan;
  private final @Nullable ServerSharing sharing;
  private final MachineLock lock;
  private @Nullable SharedStart kept;

  private MachineTurn(
      TestPlan plan,
      @Nullable ServerSharing sharing,
      MachineLock lock,
      @Nullable SharedStart kept) {
    this.plan = plan;
    this.sharing = sharing;
    this.lock = lock;
    this.kept = kept;
    IN_A_TEST.set(true);
  }

  static MachineTurn await(TestPlan plan, @Nullable ServerSharing sharing, Progress progress) {
    Require.that(
        !IN_A_TEST.get(),
        "A gated test method cannot run another test: it holds the machine-wide lock itself. Use the builder in a @TestFactory, or in a class without Tokenband's annotations.");
    Idle idle = IDLE.getAndSet(null);
    if (idle != null && sharing != null && idle.key().equals(sharing.keyOf(plan))) {
      return new MachineTurn(plan, sharing, idle.lock(), idle.start());
    }
    if (idle != null) {
      idle.stop();
    }
    return new MachineTurn(
        plan, sharing, MachineLock.acquire(plan.identity().name(), progress), null);
  }

  static void endSharing(Object group) {
    Idle idle = IDLE.get();
    if (idle != null && idle.group().equals(group) && IDLE.compareAndSet(idle, null)) {
      STARTS_BY_FOLDER.clear();
      idle.stop();
    }
  }

  /** The log for a new start of the shared server. Empty if this test shares none. */
  Optional<Path> nextSharedLog() {
    return Optional.ofNullable(sharing)
        .map(ServerSharing::folder)
        .map(
            folder ->
                folder.resolve(
                    "shared-server-" + STARTS_BY_FOLDER.merge(folder, 1, Integer::sum) + ".log"));
  }

  /** The server that the last test left running. The caller must stop it or {@link #keep} it. */
  Optional<SharedStart> takeKept() {
    Optional<SharedStart> taken = Optional.ofNullable(kept);
    kept = null;
    return taken;
  }

  void keep(SharedStart start) {
    kept = start;
  }

  @Override
  public void close() {
    IN_A_TEST.remove();
    if (kept != null && sharing != null) {
      IDLE.set(new Idle(sharing.group(), sharing.keyOf(plan), kept, lock));
    } else {
      lock.close();
    }
  }
}
