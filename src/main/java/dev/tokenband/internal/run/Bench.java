package dev.tokenband.internal.run;

import dev.tokenband.internal.fence.ServerProcess;
import dev.tokenband.internal.measure.LlamaEngine;
import dev.tokenband.internal.measure.Rig;
import dev.tokenband.internal.openai.OpenAiServers;
import dev.tokenband.internal.plan.LlamaPlan;
import dev.tokenband.internal.plan.OpenAiPlan;
import dev.tokenband.internal.plan.ServerPlan;
import dev.tokenband.internal.plan.TestPlan;
import dev.tokenband.internal.server.LlamaLaunch;
import dev.tokenband.internal.server.Needs;
import dev.tokenband.internal.server.RunningLlama;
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
public final class Bench implements AutoCloseable {
  private final TestPlan plan;
  private final Progress progress;
  private final Needs needs;
  private final int seed = ThreadLocalRandom.current().nextInt();
  // No map: most tests have one server, and a new JVM is slow to hash its plan.
  private final List<LlamaLaunch> launches = new ArrayList<>();

  public Bench(TestPlan plan, Progress progress) {
    this.plan = plan;
    this.progress = progress;
    boolean startsOften = plan.expectations().comparison() != null || plan.sweep() != null;
    needs =
        new Needs(
            plan.workload().longestPrompt(),
            plan.workload().tokens(),
            plan.slots(),
            startsOften ? file("contexts") : null);
  }

  /** Installs and downloads what that server needs, and refuses it if it cannot work. */
  public LlamaLaunch prepare(LlamaPlan server) {
    for (LlamaLaunch prepared : launches) {
      if (Objects.equals(prepared.plan(), server)) {
        return prepared;
      }
    }
    LlamaLaunch launch = new LlamaLaunch(server, needs, plan.settings(), progress);
    launch.download(file("download.log"));
    launches.add(launch);
    return launch;
  }

  /** A ready server, whose log goes to that file in the test's folder. */
  public Rig start(ServerPlan server, String logName) {
    return start(server, logName, process -> {});
  }

  /** {@code started} hears of the process as soon as it exists, also if it never gets ready. */
  Rig start(ServerPlan server, String logName, Consumer<ServerProcess> started) {
    if (!(server instanceof LlamaPlan llama)) {
      return new OpenAiServers((OpenAiPlan) server, plan.workload(), seed)
          .start(plan.fences(), plan.settings().cache(), file(logName), started, progress);
    }
    RunningLlama running = prepare(llama).start(plan.fences(), file(logName), started);
    try {
      return new Rig(running, new LlamaEngine(running, plan.workload(), needs, server.startup()));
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
