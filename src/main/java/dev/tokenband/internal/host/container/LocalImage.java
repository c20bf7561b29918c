package dev.tokenband.internal.host.container;

import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.core.plan.OpenAiPlan;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.host.fence.FencedLaunch;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** An image that the engine holds, with the user's flags for running it. */
public final class LocalImage {
  private final ContainerEngine engine;
  private final Setup.Image identity;
  private final ContainerArgs args;
  private final Path cache;

  LocalImage(ContainerEngine engine, Setup.Image identity, ContainerArgs args, Path cache) {
    this.engine = engine;
    this.identity = identity;
    this.args = args;
    this.cache = cache;
  }

  public Setup.Image identity() {
    return identity;
  }

  /** Where a server must listen in its container to be reached from here, and from here alone. */
  public String listenHost() {
    return args.usesHostNetwork() ? "127.0.0.1" : "0.0.0.0";
  }

  /** For a receipt: the command as a user would type it, without our own flags. */
  public List<String> shownCommand(List<String> words) {
    return Stream.of(
            List.of(engine.shortName(), "run"),
            identity.containerArgs(),
            List.of(identity.name()),
            words)
        .flatMap(List::stream)
        .toList();
  }

  /**
   * Starts a container. {@code launch} is from {@link FencedLaunch#forEngineClient}, and closing
   * either ends both.
   */
  public ServerProcess start(FencedLaunch launch, ContainerSpec spec, Path log, Secrets secrets) {
    String name = "tokenband-" + Hashes.uniqueName();
    List<String> words =
        new ArrayList<>(engine.command("run", "--name", name, "--stop-timeout", "0"));
    boolean published = spec.port() > 0 && !args.usesHostNetwork();
    if (published) {
      words.addAll(List.of("--publish", "127.0.0.1:" + spec.port() + ":" + spec.port()));
    }
    spec.mounts().forEach(mount -> words.addAll(List.of("--mount", mount.asOption())));
    args.flags().forEach(flag -> words.add(withPort(flag, spec)));
    words.addAll(limits(spec.fences()));

    Map<String, String> clientEnv = new HashMap<>(System.getenv());
    Map<String, String> variables = new TreeMap<>(args.env());
    variables.putAll(spec.env());
    variables.forEach(
        (variable, value) -> {
          // Only secrets go through the client's environment: PATH or LD_PRELOAD would act on it
          // too.
          if (Secrets.namesSecret(variable) || !secrets.mask(value).equals(value)) {
            clientEnv.put(variable, value);
            words.addAll(List.of("--env", variable));
          } else {
            words.addAll(List.of("--env", variable + "=" + withPort(value, spec)));
          }
        });
    words.add(identity.id());
    words.addAll(spec.args());
    List<String> remove = engine.command("rm", "--force", "--volumes", name);
    return new ContainerProcess(
        engine,
        name,
        spec,
        published,
        launch,
        launch.start(words, clientEnv, log, secrets, remove));
  }

  private static String withPort(String word, ContainerSpec spec) {
    return word.replace(OpenAiPlan.PORT, Integer.toString(spec.port()));
  }

  private static List<String> limits(FencePlan fences) {
    List<String> flags = new ArrayList<>();
    if (!fences.cpus().isEmpty()) {
      flags.add("--cpuset-cpus=" + fences.cpus());
    }
    if (fences.memoryBytes() > 0) {
      // A server that swapped would be slow instead of killed.
      flags.addAll(
          List.of("--memory=" + fences.memoryBytes(), "--memory-swap=" + fences.memoryBytes()));
    }
    return flags;
  }

  /** Runs the entry point to its end, in a container that is removed even if it hangs. */
  public Programs.Result ask(
      List<String> words, Map<String, String> env, Duration limit, Secrets secrets) {
    try (FencedLaunch launch = FencedLaunch.forEngineClient(cache)) {
      Path log = launch.scratch().resolve("output");
      ServerProcess container =
          start(launch, new ContainerSpec(words, env, List.of(), 0, FencePlan.NONE), log, secrets);
      try {
        int code = container.onExit().get(limit.toSeconds(), TimeUnit.SECONDS);
        return new Programs.Result(code, KernelFiles.read(log), false);
      } catch (InterruptedException e) {
        throw TokenbandException.interrupted("the image " + identity.name(), e);
      } catch (ExecutionException | TimeoutException hung) {
        return new Programs.Result(-1, KernelFiles.read(log), true);
      }
    }
  }
}
