package dev.tokenband.internal.server.llama;

import dev.tokenband.Fence;
import dev.tokenband.internal.core.judge.FenceJudge;
import dev.tokenband.internal.core.plan.EmbeddingPlan;
import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.FenceReport;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.host.container.Images;
import dev.tokenband.internal.host.fence.FencedLaunch;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.host.telemetry.Priorities;
import dev.tokenband.internal.server.client.Corpus;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.launch.FlagEditor;
import dev.tokenband.internal.server.launch.FlagEffect;
import dev.tokenband.internal.server.launch.Readiness;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.server.launch.SavedContexts;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.launch.ServerLauncher;
import dev.tokenband.internal.server.launch.ServerNeeds;
import dev.tokenband.internal.server.llama.gguf.ModelFile;
import dev.tokenband.internal.server.openai.EmbeddingClient;
import dev.tokenband.internal.server.openai.OpenAiClient;
import dev.tokenband.internal.server.openai.ServedModel;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import dev.tokenband.internal.support.http.Endpoint;
import dev.tokenband.internal.support.http.Http;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Starts a llama-server. All that can be checked beforehand is checked once, in the constructor.
 */
public final class LlamaLauncher implements ServerLauncher {
  private static final Duration PROBE_LIMIT = Duration.ofSeconds(5);
  private static final Duration DOWNLOAD_LIMIT = Duration.ofHours(12);

  private final LlamaPlan plan;
  private final WorkloadPlan workload;
  private final ServerNeeds needs;
  private final Settings settings;
  private final Progress progress;
  private final LlamaProgram program;
  private final Flags flags;
  private final @Nullable ModelFile localModel;
  private boolean downloaded;

  /** Finds or installs the binary and the model, and refuses what cannot work. */
  public LlamaLauncher(
      LlamaPlan plan,
      WorkloadPlan workload,
      ServerNeeds needs,
      Settings settings,
      Images images,
      Progress progress) {
    this.plan = plan;
    this.workload = workload;
    this.needs = needs;
    this.settings = settings;
    this.progress = progress;
    program =
        plan.image().isGiven()
            ? new LlamaImage(plan, needs, settings, images)
            : new LlamaBinary(plan, settings, progress);
    flags = new Flags(program.flagTable(), plan.args(), plan.env());
    FlagAdvice.requireMeasurable(flags, needs);
    // Read now, so that a bad file is refused before the wait for the machine.
    var unusedKey = ListenAddress.usersKey(flags);
    var unusedCorpus = Corpus.of(workload.corpus());
    localModel = ModelChoice.local(plan, flags, settings.cache()).orElse(null);
    if (localModel != null) {
      ModelChoice.requireFit(localModel, flags, needs);
    }
  }

  @Override
  public String fingerprint() {
    Setup.Build build = program.build();
    return build.sha256()
        + build.version()
        + new TreeMap<>(build.libraries())
        + (localModel == null ? "" : localModel.fingerprint());
  }

  /** The same server, with flags that were written for another release as this one takes them. */
  public LlamaPlan respelled() {
    FlagEditor editor = flagEditor();
    return plan.withArgs(editor.spell(editor.apply(List.of(), plan.args())));
  }

  @Override
  public List<String> flagsThatKeepItsPlacement() {
    return LlamaCommand.fitsUnlessToldNotTo(flags) ? List.of("--fit", "on") : List.of();
  }

  @Override
  public FlagEditor flagEditor() {
    return flags.table().editor();
  }

  @Override
  public FlagEffect flagEffect(RunningServer running) {
    boolean usualPriority =
        running.process().filter(process -> Priorities.asInherited(process.pids())).isPresent();
    IdleFlags idle =
        IdleFlags.in(
            new Flags(flags.table(), plan.args(), Map.of()),
            running.setup().facts(),
            ((RunningLlama) running).model().hasExperts(),
            usualPriority);
    return new FlagEffect(idle.notes(), idle.effect());
  }

  /**
   * Fetches what flags such as -hf name, by starting the server once outside the fence. Only the
   * server knows its own cache layout.
   */
  private void download(Path log) {
    if (!downloaded && ModelChoice.downloads(flags) && !settings.offline()) {
      progress.say("Fetching the model before the fence goes up; see " + UserPaths.shown(log));
      launch(FencePlan.NONE, log, true, process -> {}).close();
      downloaded = true;
    }
  }

  @Override
  public ServerHandle start(FencePlan fences, Path log, Consumer<ServerProcess> started) {
    download(log.resolveSibling("download.log"));
    RunningLlama running = launch(fences, log, false, started);
    try {
      return connect(running, 0);
    } catch (RuntimeException e) {
      try (running) {
        throw e instanceof TokenbandException named ? running.explain(named) : e;
      }
    }
  }

  @Override
  public ServerHandle rejoin(RunningServer running, int promptSeed) {
    return connect((RunningLlama) running, promptSeed);
  }

  private ServerHandle connect(RunningLlama running, int promptSeed) {
    Http http = running.http();
    if (workload.embeddings() != null) {
      ServedModel model = ServedModel.find(http, "");
      return new ServerHandle(
          running, new EmbeddingClient(http, model, plan.startup(), workload, promptSeed));
    }
    Supplier<InferenceClient> publicClient =
        () ->
            new OpenAiClient(
                http,
                ServedModel.find(http, ""),
                plan.startup(),
                workload,
                LlamaClient.fixedFields(workload, running),
                promptSeed);
    if (needsOpenAiRoutes()) {
      return new ServerHandle(running, publicClient.get());
    }
    LlamaClient client = new LlamaClient(running, workload, needs, plan.startup(), promptSeed);
    Path contexts = needs.contextFolder();
    return new ServerHandle(
        running,
        client,
        publicClient,
        contexts == null
            ? SavedContexts.NONE
            : new SavedSlots(running, client, workload.chat(), contexts, plan.startup()));
  }

  /**
   * The native client forces a length, and its route knows no tools. In ik_llama.cpp that route
   * returns no token ids, and saving a slot just after a request can hang.
   */
  private boolean needsOpenAiRoutes() {
    return workload.stopsNaturally() || flags.table().isIkFork();
  }

  private List<String> checks() {
    if (workload.embeddings() != null) {
      return EmbeddingClient.CHECKS;
    }
    return needsOpenAiRoutes()
        ? List.of("model list", "tokenizer", "cached tokens", "server clock")
        : RunningLlama.CHECKS;
  }

  private RunningLlama launch(
      FencePlan fences, Path log, boolean downloading, Consumer<ServerProcess> started) {
    Optional<String> networked = program.needsNetwork(flags);
    FencedLaunch launch = program.prepare(fences, networked.isEmpty() && !downloading);

    try {
      FenceJudge.requireAvailable(fences.required(), missed(launch.unavailable(), networked));
      Map<String, String> env = program.environment();
      Map<String, String> recordedEnv = LlamaEnvironment.recorded(env, plan);
      LlamaCommand command = command(downloading);
      Endpoint endpoint =
          ListenAddress.choose(flags, launch.socket(), program.listenHost(), command, env);
      // A name that no other server has, which every reply must carry.
      String alias = "tokenband-" + Hashes.uniqueName();
      command.offer("--alias", alias);
      Secrets secrets = plan.secrets().and(endpoint.apiKey()).and(workload.secrets());
      List<String> words = command.with(plan.args());

      long startedAt = System.nanoTime();
      ServerProcess process =
          program.start(
              launch,
              new LlamaProgram.Start(words, env, endpoint.base().getPort(), fences, log, secrets));
      started.accept(process);
      Http http = new Http(endpoint);
      Readiness.await(
          process,
          log,
          downloading ? DOWNLOAD_LIMIT : plan.startup(),
          () -> http.get("/health", PROBE_LIMIT).status() == 200,
          progress);
      double loadSeconds = Numbers.secondsSince(startedAt);

      LlamaState state = LlamaState.read(http, log, plan.args());
      FenceReport checked = process.fences();
      ModelFile model = localModel != null ? localModel : ModelFile.read(state.modelPath());
      state
          .cellsPerSlot()
          .ifPresent(
              cells ->
                  needs.requireFit(cells, "the server", "change the flags that limit its context"));
      Setup setup =
          new Setup(
              null,
              program.build(),
              ModelChoice.identity(plan, flags, model),
              secrets.mask(plan.args()),
              secrets.mask(program.shownCommand(words)),
              recordedEnv,
              state.facts(),
              state.slotsSpeculate(),
              checks(),
              program.image());
      return new RunningLlama(
          endpoint,
          setup,
          process,
          new FenceReport(checked.held(), missed(checked.missed(), networked)),
          warnings(endpoint, state),
          loadSeconds,
          log,
          launch,
          model,
          program.binary(),
          flags.has("--alias") ? "" : alias,
          program.ourPath(state.modelPath()));
    } catch (RuntimeException e) {

      launch.close();
      throw e;
    }
  }

  private LlamaCommand command(boolean downloading) {
    LlamaCommand command = new LlamaCommand(flags);
    if (localModel != null) {
      command.offer("--model", localModel.path());
    }
    if (ModelChoice.downloads(flags) && !downloading) {
      command.offer("--offline");
    }
    command.offerMeasurementFlags(
        needs, localModel == null ? OptionalInt.empty() : ModelChoice.context(localModel, flags));
    EmbeddingPlan embeddings = workload.embeddings();
    if (embeddings != null) {
      command.offerEmbeddingFlags(embeddings, needs);
    }
    return command;
  }

  private static Map<Fence, String> missed(Map<Fence, String> byHost, Optional<String> networked) {
    Map<Fence, String> missed = new TreeMap<>(byHost);
    networked.ifPresent(why -> missed.put(Fence.NETNS, why));
    return missed;
  }

  private List<String> warnings(Endpoint endpoint, LlamaState state) {
    List<String> warnings = new ArrayList<>(program.warnings());
    warnings.addAll(FlagAdvice.warnings(flags, needs, endpoint.socket() != null, state.facts()));
    if (!plan.model().isEmpty() && ModelChoice.overridden(flags)) {
      warnings.add("args or env names a model, so model = " + plan.model() + " has no effect.");
    }
    warnings.addAll(state.facts().warnings());
    return warnings;
  }
}
