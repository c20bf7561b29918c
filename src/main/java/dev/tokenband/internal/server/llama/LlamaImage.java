package dev.tokenband.internal.server.llama;

import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.host.container.ContainerArgs;
import dev.tokenband.internal.host.container.ContainerSpec;
import dev.tokenband.internal.host.container.Images;
import dev.tokenband.internal.host.container.LocalImage;
import dev.tokenband.internal.host.fence.FencedLaunch;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.server.launch.ServerNeeds;
import dev.tokenband.internal.server.llama.install.ServerBinary;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** A llama-server that is the entry point of an image. */
final class LlamaImage implements LlamaProgram {
  /** Not kept on disk: what containerArgs mount may change while the image stays the same. */
  private static final Map<List<Object>, FlagTable> TABLES = new ConcurrentHashMap<>();

  private final LlamaPlan plan;
  private final Path cache;
  private final LocalImage image;
  private final MountedFiles files;

  LlamaImage(LlamaPlan plan, ServerNeeds needs, Settings settings, Images images) {
    this.plan = plan;
    cache = settings.cache();
    ContainerArgs.requireNoSecret("args", plan.args());
    image = images.get(plan.image());
    files = new MountedFiles(needs.contextFolder());
    Flags flags = new Flags(flagTable(), plan.args(), plan.env());
    Require.that(
        !ModelChoice.downloads(flags),
        "In an image, llama-server would download its model where it cannot be verified. Download it first and give its path, or use @OpenAiServer with this image.");
    Require.that(
        !flags.has("--host") && !flags.has("--port"),
        "args or env sets --host or --port. Remove them: Tokenband publishes a free port of the container, on loopback only.");
  }

  @Override
  public FlagTable flagTable() {
    return TABLES.computeIfAbsent(
        List.of(image.identity().id(), plan.image(), plan.env()),
        key -> LlamaHelp.ask(image, plan));
  }

  @Override
  public Setup.Build build() {
    return new Setup.Build(plan.image().name(), "image", null, image.identity().id(), Map.of());
  }

  @Override
  public Setup.Image image() {
    return image.identity();
  }

  @Override
  public Optional<ServerBinary> binary() {
    return Optional.empty();
  }

  @Override
  public Optional<String> needsNetwork(Flags flags) {
    return Optional.of("a container is reached through a published port");
  }

  @Override
  public FencedLaunch prepare(FencePlan fences, boolean wantNetns) {
    return FencedLaunch.forEngineClient(cache);
  }

  @Override
  public String listenHost() {
    return image.listenHost();
  }

  @Override
  public Map<String, String> environment() {
    return new HashMap<>(plan.env());
  }

  @Override
  public List<String> shownCommand(List<String> flags) {
    return image.shownCommand(flags);
  }

  @Override
  public ServerProcess start(FencedLaunch launch, LlamaProgram.Start start) {
    List<String> inside = start.flags().stream().map(files::inside).toList();
    return image.start(
        launch,
        new ContainerSpec(inside, start.env(), files.mounts(), start.port(), start.fences()),
        start.log(),
        start.secrets());
  }

  @Override
  public Path ourPath(Path itsPath) {
    return files.outside(itsPath);
  }

  @Override
  public List<String> warnings() {
    return List.of();
  }
}
