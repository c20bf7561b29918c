package dev.tokenband.internal.server.llama;

import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.host.fence.FencedLaunch;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.server.launch.Ports;
import dev.tokenband.internal.server.llama.install.Binaries;
import dev.tokenband.internal.server.llama.install.BuildIdentity;
import dev.tokenband.internal.server.llama.install.BuildMemo;
import dev.tokenband.internal.server.llama.install.ServerBinary;
import dev.tokenband.internal.support.Progress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A llama-server that runs as a process of ours. */
final class LlamaBinary implements LlamaProgram {
  private final LlamaPlan plan;
  private final Path cache;
  private final ServerBinary binary;
  private final BuildMemo memo;

  /** Finds or installs it. */
  LlamaBinary(LlamaPlan plan, Settings settings, Progress progress) {
    this.plan = plan;
    cache = settings.cache();
    binary = Binaries.locate(plan.binary(), plan.release(), cache, settings.offline(), progress);
    memo = new BuildMemo(binary.with(plan.env()), cache);
  }

  @Override
  public FlagTable flagTable() {
    return LlamaHelp.of(binary, plan, memo);
  }

  @Override
  public Setup.Build build() {
    return BuildIdentity.of(memo);
  }

  @Override
  public Setup.@Nullable Image image() {
    return null;
  }

  @Override
  public Optional<ServerBinary> binary() {
    return Optional.of(binary);
  }

  @Override
  public Optional<String> needsNetwork(Flags flags) {
    return ListenAddress.needsNetwork(flags);
  }

  @Override
  public FencedLaunch prepare(FencePlan fences, boolean wantNetns) {
    return FencedLaunch.prepare(fences, wantNetns, cache);
  }

  @Override
  public String listenHost() {
    return Ports.LOOPBACK;
  }

  @Override
  public Map<String, String> environment() {
    return LlamaEnvironment.of(binary, plan);
  }

  @Override
  public List<String> shownCommand(List<String> flags) {
    return Stream.concat(Stream.of(binary.executable().toString()), flags.stream()).toList();
  }

  @Override
  public ServerProcess start(FencedLaunch launch, LlamaProgram.Start start) {
    return launch.start(
        shownCommand(start.flags()), start.env(), start.log(), start.secrets(), List.of());
  }

  @Override
  public Path ourPath(Path itsPath) {
    return itsPath;
  }

  @Override
  public List<String> warnings() {
    return LlamaEnvironment.warnings(plan);
  }
}
