package dev.tokenband.internal.server;

import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.OpenAiPlan;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.launch.ServerNeeds;
import dev.tokenband.internal.server.llama.LlamaClient;
import dev.tokenband.internal.server.llama.LlamaLauncher;
import dev.tokenband.internal.server.llama.RunningLlama;
import dev.tokenband.internal.server.openai.OpenAiLauncher;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** Starts the servers of one test, each behind the test's fences and with its engine. */
public final class ServerPool implements AutoCloseable {
  private final TestPlan plan;
  private final Progress progress;
  private final ServerNeeds needs;
  private final int seed = ThreadLocalRandom.current().nextInt();
  // No map: most tests have one server, and a new JVM is slow to hash its plan.
  private final List<LlamaLauncher> launches = new ArrayList<>();

  public ServerPool(TestPlan plan, Progress progress) {
    this.plan = plan;
    this.progress = progress;
    boolean startsOften = plan.expectations().comparison() != null || plan.sweep() != null;
    needs =
        new ServerNeeds(
            plan.workload().longestPrompt(),
            plan.workload().tokens(),
            plan.slots(),
            startsOften ? file("contexts") : null);
  }

  /** Installs and downloads what that server needs, and refuses it if it cannot work. */
  public LlamaLauncher prepare(LlamaPlan server) {
    for (LlamaLauncher prepared : launches) {
      if (Objects.equals(prepared.plan(), server)) {
        return prepared;
      }
    }
    LlamaLauncher launch = new LlamaLauncher(server, needs, plan.settings(), progress);
    launch.download(file("download.log"));
    launches.add(launch);
    return launch;
  }

  /** A ready server, whose log goes to that file in the test's folder. */
  public ServerHandle start(ServerPlan server, String logName) {
    return start(server, logName, process -> {});
  }

  /** {@code started} hears of the process as soon as it exists, also if it never gets ready. */
  public ServerHandle start(ServerPlan server, String logName, Consumer<ServerProcess> started) {
    if (!(server instanceof LlamaPlan llama)) {
      return new OpenAiLauncher((OpenAiPlan) server, plan.workload(), seed)
          .start(plan.fences(), plan.settings().cache(), file(logName), started, progress);
    }
    RunningLlama running = prepare(llama).start(plan.fences(), file(logName), started);
    try {
      return new ServerHandle(
          running, new LlamaClient(running, plan.workload(), needs, server.startup()));
    } catch (TokenbandException e) {
      try (running) {
        throw running.explain(e);
      }
    } catch (RuntimeException e) {
      running.close();
      throw e;
    }
  }

  private Path file(String name) {
    return plan.identity().folder().resolve(name);
  }

  /** Deletes the saved contexts, which can take gigabytes. */
  @Override
  public void close() {
    if (needs.contextFolder() != null) {
      Disk.deleteTree(needs.contextFolder());
    }
  }
}
