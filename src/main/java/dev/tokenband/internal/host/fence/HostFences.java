package dev.tokenband.internal.host.fence;

import static java.util.stream.Collectors.joining;

import dev.tokenband.Fence;
import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.core.result.FenceReport;
import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What this host offers, found by trying each fence on a real process. */
public final class HostFences {
  private HostFences() {}

  /**
   * One guard around a server.
   *
   * @param detail how it works here, or why it does not and how to get it
   */
  public record Offer(String name, boolean available, String detail) {}

  public static List<Offer> describe(Path cache) {
    return describe(HostTools.CURRENT, List.of(MachineLock.sharedFolder(), cache));
  }

  static List<Offer> describe(HostTools host, List<Path> scratchParents) {
    if (!host.hasShell()) {
      return List.of(
          new Offer("NETNS", false, host.netns().obstacle()),
          new Offer("CGROUP", false, "only Linux has cgroups"),
          new Offer(
              "lifeline",
              false,
              "it needs " + HostTools.SHELL + ", so a killed JVM leaves its server"));
    }
    Trial plain = new Trial(host, scratchParents, FencePlan.NONE);
    String cpu = firstOwnCpu();
    Trial cpus = new Trial(host, scratchParents, FencePlan.of(List.of(), cpu, ""));
    Trial memory = new Trial(host, scratchParents, FencePlan.of(List.of(), "", "64M"));
    return List.of(
        plain.offer("NETNS", Fence.NETNS, "through " + Words.join(host.netns().prefix())),
        plain.cgroupOffer("CGROUP"),
        cpus.cgroupOffer("CGROUP cpus"),
        memory.cgroupOffer("CGROUP memory"),
        new Offer("lifeline", true, "a killed JVM leaves no server behind"));
  }

  private static String firstOwnCpu() {
    Matcher list =
        Pattern.compile("Cpus_allowed_list:\\s*(\\d+)")
            .matcher(KernelFiles.read(Path.of("/proc/self/status")));
    return list.find() ? list.group(1) : "0";
  }

  private static final class Trial {
    private final FenceReport report;
    private final CgroupLayout layout;

    Trial(HostTools host, List<Path> scratchParents, FencePlan plan) {
      layout = CgroupLayout.choose(host.cgroupTrees(), plan, "tokenband-*");
      try (FencedLaunch launch =
          new FencedLaunch(new FenceResources(host, plan, true, scratchParents))) {
        // The fences are checked while the command is still held, so a command that ends at once
        // will do.
        List<String> nothing = List.of(HostTools.SHELL, "-c", ":");
        Path log = launch.scratch().resolve("log");
        report = launch.start(nothing, Map.of(), log, Secrets.NONE, List.of()).fences();
      }
    }

    Offer cgroupOffer(String name) {
      String folders = layout.folders().stream().map(Path::toString).collect(joining(", "));
      return offer(name, Fence.CGROUP, "in " + folders);
    }

    Offer offer(String name, Fence fence, String how) {
      return new Offer(
          name, report.held().contains(fence), report.missed().getOrDefault(fence, how));
    }
  }
}
