package dev.tokenband.internal.server;

import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.OpenAiPlan;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.host.container.Images;
import dev.tokenband.internal.host.fence.ScratchFolder;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.launch.ServerLauncher;
import dev.tokenband.internal.server.launch.ServerNeeds;
import dev.tokenband.internal.server.llama.LlamaLauncher;
import dev.tokenband.internal.server.openai.OpenAiLauncher;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Progress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts the servers of one test, each behind the test's fences. */
public final class ServerPool implements AutoCloseable {
  private final TestPlan plan;
  private final ServerNeeds needs;
  private final Progress progress;
  private final Images images;
  private @Nullable ScratchFolder contexts;
  // An attached server may still have an earlier test's prompts in its cache.
  private final int promptSeed = ThreadLocalRandom.current().nextInt();
  private final Map<List<Object>, ServerLauncher> launchers = new HashMap<>();

  public ServerPool(TestPlan plan, ServerNeeds needs, Progress progress) {
    this.plan = plan;
    this.needs = needs;
    this.progress = progress;
    images = new Images(plan.settings(), progress);
  }

  /** Installs what that server needs, and refuses it if it cannot work. */
  public ServerLauncher prepare(ServerPlan server) {
    return prepare(server, plan.workload());
  }

  /** As the other, for a server that gets other request fields than the test's own. */
  public ServerLauncher prepare(ServerPlan server, WorkloadPlan workload) {
    return launchers.computeIfAbsent(
        List.of(server, workload),
        key ->
            server instanceof LlamaPlan llama
                ? new LlamaLauncher(llama, workload, needs, plan.settings(), images, progress)
                : new OpenAiLauncher(
                    (OpenAiPlan) server,
                    workload,
                    promptSeed,
                    plan.settings(),
                    images,
                    progress,
                    System.getenv()));
  }

  /** As {@link #prepare}, for a server whose flags may be spelt for another release. */
  public ServerLauncher prepareRespelled(ServerPlan server, WorkloadPlan workload) {
    ServerLauncher asWritten = prepare(server, workload);
    return asWritten instanceof LlamaLauncher llama
        ? prepare(llama.respelled(), workload)
        : asWritten;
  }

  /** A ready server, whose log goes to that file in the test's folder. */
  public ServerHandle start(ServerLauncher launcher, String logName) {
    return start(launcher, plan.file(logName), process -> {});
  }

  /** {@code started} hears of the process as soon as it exists. */
  public ServerHandle start(ServerLauncher launcher, Path log, Consumer<ServerProcess> started) {
    if (contexts == null && needs.contextFolder() != null) {
      contexts = new ScratchFolder(needs.contextFolder());
    }
    return launcher.start(plan.fences(), log, started);
  }

  /** Connects to a server that an earlier test has used, with prompts that it has not seen. */
  public ServerHandle rejoin(ServerPlan server, RunningServer running) {
    return prepare(server).rejoin(running, promptSeed);
  }

  /** Saved contexts can take gigabytes. */
  public void deleteSavedContexts() {
    if (needs.contextFolder() != null) {
      Disk.deleteTree(needs.contextFolder());
    }
  }

  @Override
  public void close() {
    if (contexts != null) {
      contexts.close();
    }
  }
}
