package dev.tokenband.internal.server.openai;

import dev.tokenband.Fence;
import dev.tokenband.internal.core.judge.FenceJudge;
import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.core.plan.OpenAiPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.host.container.ContainerArgs;
import dev.tokenband.internal.host.container.ContainerSpec;
import dev.tokenband.internal.host.container.Images;
import dev.tokenband.internal.host.container.LocalImage;
import dev.tokenband.internal.host.fence.FencedLaunch;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.launch.ExitDiagnosis;
import dev.tokenband.internal.server.launch.FlagEditor;
import dev.tokenband.internal.server.launch.FlagEffect;
import dev.tokenband.internal.server.launch.FlagSpelling;
import dev.tokenband.internal.server.launch.Ports;
import dev.tokenband.internal.server.launch.Readiness;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.launch.ServerLauncher;
import dev.tokenband.internal.server.log.LogReader;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.Endpoint;
import dev.tokenband.internal.support.http.Http;
import dev.tokenband.internal.support.http.UnreachableException;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Attaches to an OpenAI-compatible server, or starts one by its command or image. */
public final class OpenAiLauncher implements ServerLauncher {
  private static final String PORT = OpenAiPlan.PORT;
  private static final Duration PROBE_LIMIT = Duration.ofSeconds(5);

  private final OpenAiPlan plan;
  private final WorkloadPlan workload;
  private final int testSeed;
  private final Path cache;
  private final Progress progress;
  private final Map<String, String> environment;
  private final String key;
  private final Secrets secrets;
  private final @Nullable LocalImage image;
  private boolean listenerChecked;

  /**
   * Refuses what cannot work, before anything starts.
   *
   * @param testSeed differs from test to test, since an attached server may hold an earlier one's
   *     prompts; servers with the same seed get the same prompts
   * @param environment holds the API key, and is passed on to a command
   */
  public OpenAiLauncher(
      OpenAiPlan plan,
      WorkloadPlan workload,
      int testSeed,
      Settings settings,
      Images images,
      Progress progress,
      Map<String, String> environment) {
    cache = settings.cache();
    this.progress = progress;
    this.testSeed = testSeed;
    this.plan = plan;
    this.workload = workload;
    this.environment = environment;
    key = key();
    secrets = plan.secrets().and(key).and(workload.secrets());
    root(1);
    if (plan.attached() && plan.url().contains(PORT)) {
      throw new TokenbandException(
          "@OpenAiServer url holds {port}, but no command is given to listen there. Give the command, or the real port.");
    }
    if (!plan.attached() && takesPort() != (plan.url().isEmpty() || plan.url().contains(PORT))) {
      throw new TokenbandException(
          "@OpenAiServer cannot tell where its server will listen. Put {port} in command, args or env, and in"
              + " url if you give one; or leave it out of all, and give the fixed port in url.");
    }
    if (plan.image().isGiven()) {
      ContainerArgs.requireNoSecret("args", plan.args());
    } else if (plan.stopCommand().isEmpty()) {
      DaemonClients.refuse(plan.words());
    }
    image = plan.image().isGiven() ? images.get(plan.image()) : null;
  }

  private String key() {
    String value = environment.getOrDefault(plan.apiKeyEnv(), "").strip();
    if (!plan.apiKeyEnv().isEmpty() && value.isEmpty()) {
      // What does not look like a variable's name may be the key itself.
      boolean isName = plan.apiKeyEnv().matches("[A-Z_][A-Z0-9_]*");
      throw new TokenbandException(
          "The variable that apiKeyEnv names"
              + (isName ? ", " + plan.apiKeyEnv() + "," : "")
              + " is not set. Give the name of an environment variable that holds the key.");
    }
    return value;
  }

  private boolean takesPort() {
    return Stream.of(plan.words(), plan.env().values(), plan.image().containerArgs())
        .flatMap(Collection::stream)
        .anyMatch(word -> word.contains(PORT));
  }

  private URI root(int port) {
    String url = plan.url().isEmpty() && !plan.attached() ? "http://127.0.0.1:" + PORT : plan.url();
    return ApiAddress.root(url.replace(PORT, Integer.toString(port)));
  }

  /** Returns once the server has answered a completion. */
  @Override
  public ServerHandle start(FencePlan fences, Path log, Consumer<ServerProcess> started) {
    return plan.attached() ? attach() : launch(fences, log, started);
  }

  @Override
  public ServerHandle rejoin(RunningServer running, int promptSeed) {
    return new ServerHandle(running, connect(new Http(running.endpoint()), promptSeed).client());
  }

  /** A command may run other code tomorrow; what its words name is all that can be seen of that. */
  @Override
  public String fingerprint() {
    Stream<File> program =
        plan.command().stream()
            .limit(1)
            .flatMap(name -> Programs.find(name).stream())
            .map(Path::toFile);
    return (image == null ? "" : image.identity().id())
        + Stream.concat(program, plan.words().stream().map(File::new))
            .filter(File::isFile)
            .map(file -> List.of(file, file.length(), file.lastModified()))
            .toList();
  }

  @Override
  public FlagEditor flagEditor() {
    return new FlagEditor(FlagSpelling.USUAL);
  }

  @Override
  public FlagEffect flagEffect(RunningServer running) {
    return new FlagEffect(List.of(), Hashes.sha256(plan.args().toString()));
  }

  private ServerHandle attach() {
    Endpoint endpoint = new Endpoint(root(0), null, key);
    Api api = connect(new Http(endpoint), testSeed);
    Setup setup = setup(endpoint.base().toString(), api, ServerFacts.UNKNOWN);
    return new ServerHandle(new AttachedServer(endpoint, setup, secrets), api.client());
  }

  private ServerHandle launch(FencePlan fences, Path log, Consumer<ServerProcess> started) {
    int port = takesPort() ? Ports.free(Ports.LOOPBACK, 0) : 0;
    Endpoint endpoint = new Endpoint(root(port), null, key);
    Http http = new Http(endpoint);
    if (!takesPort()) {
      requireSilence(http, endpoint);
    }
    List<String> command = withPort(plan.words(), port);
    long startedAt = System.nanoTime();
    FencedLaunch launch =
        image == null
            ? FencedLaunch.prepare(fences, false, cache)
            : FencedLaunch.forEngineClient(cache);
    try {
      if (fences.required().contains(Fence.CGROUP)) {
        FenceJudge.requireAvailable(Set.of(Fence.CGROUP), launch.unavailable());
      }
      ServerProcess process = start(launch, command, Ports.of(endpoint.base()), fences, log);
      if (image == null && plan.stopCommand().isEmpty()) {
        started.accept(process);
      }
      Readiness.await(process, log, plan.startup(), () -> ready(http), progress);
      Api api;
      try {
        api = connect(http, 0);
      } catch (TokenbandException e) {
        throw ExitDiagnosis.explain(process, log, e);
      }
      double loadSeconds = Numbers.secondsSince(startedAt);
      if (image != null && process.unmetered().isEmpty()) {
        started.accept(process);
      } else if (!listenerChecked && process.unmetered().isEmpty()) {
        DaemonClients.refuse(process, endpoint.base());
        listenerChecked = true;
      }
      Setup setup = setup(null, api, facts(log, command, api.model()));
      return new ServerHandle(
          CommandServer.of(endpoint, setup, process, loadSeconds, log), api.client());
    } catch (RuntimeException e) {
      launch.close();
      throw e;
    }
  }

  private ServerProcess start(
      FencedLaunch launch, List<String> words, int port, FencePlan fences, Path log) {
    // A container inherits nothing, but needs the key that it is to expect.
    Map<String, String> env = new HashMap<>(image == null ? environment : Map.of());
    if (!key.isEmpty()) {
      env.putIfAbsent(plan.apiKeyEnv(), key);
    }
    plan.env().forEach((name, value) -> env.put(name, value.replace(PORT, Integer.toString(port))));
    return image == null
        ? launch.start(words, env, log, secrets, withPort(plan.stopCommand(), port))
        : image.start(launch, new ContainerSpec(words, env, List.of(), port, fences), log, secrets);
  }

  /** Another program's lines may resemble llama-server's, and then prove nothing. */
  private static ServerFacts facts(Path log, List<String> command, ServedModel model) {
    ServerFacts facts = LogReader.read(log, command);
    return facts.engine() != null || model.dialect() == Dialect.LLAMA_CPP
        ? facts
        : ServerFacts.UNKNOWN;
  }

  private record Api(ServedModel model, InferenceClient client) {}

  private Api connect(Http http, int firstHead) {
    try {
      ServedModel model = ServedModel.find(http, plan.model());
      return new Api(
          model,
          workload.embeddings() == null
              ? new OpenAiClient(http, model, plan.startup(), workload, Json.object(), firstHead)
              : new EmbeddingClient(http, model, plan.startup(), workload, firstHead));
    } catch (TokenbandException e) {
      throw secrets.mask(e);
    }
  }

  /** A server left over on a fixed port would be measured in place of ours. */
  private static void requireSilence(Http http, Endpoint endpoint) {
    try {
      http.get("/v1/models", PROBE_LIMIT);
    } catch (UnreachableException nobody) {
      return;
    }
    throw new TokenbandException(
        "Something already answers at %s, where command is to listen. Stop it, use {port}, or leave out command to attach to it."
            .formatted(endpoint));
  }

  /** llama-server and SGLang list their model while they load, and say so only in /health. */
  private static boolean ready(Http http) {
    return http.get("/health", PROBE_LIMIT).status() != 503
        && http.get("/v1/models", PROBE_LIMIT).status() < 500;
  }

  private static List<String> withPort(List<String> words, int port) {
    return words.stream().map(word -> word.replace(PORT, Integer.toString(port))).toList();
  }

  private Setup setup(@Nullable String url, Api api, ServerFacts facts) {
    // {port} stays as it is: the port differs at each start, and is no difference between set-ups.
    List<String> words = secrets.mask(plan.words());
    return new Setup(
        url,
        null,
        new Setup.Model(secrets.mask(api.model().name()), null, null, null, null),
        words.stream().skip(plan.command().isEmpty() ? 0 : 1).toList(),
        image == null ? words : image.shownCommand(words),
        secrets.mask(plan.env()),
        facts,
        null,
        api.client().checks(),
        image == null ? null : image.identity());
  }
}
