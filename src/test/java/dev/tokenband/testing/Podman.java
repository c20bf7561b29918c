package dev.tokenband.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * A real Podman with a store of its own, and images of the default llama-server. It needs root. Its
 * bridge and firewall rules live in a network namespace that goes with it.
 */
public final class Podman implements AutoCloseable {
  public static final String OLD = "localhost/llama:old";
  public static final String NEW = "localhost/llama:new";

  /** Decodes at half the speed. */
  public static final String SLOW = "localhost/llama:slow";

  private static final Duration LIMIT = Duration.ofMinutes(2);

  private final Path folder;
  // The store's run folder must have a short path.
  private final Path run = Files.createTempDirectory(Path.of("/tmp"), "podman");
  private final Process network;
  private final Path program;

  public Podman(Path folder) throws IOException {
    this.folder = folder;
    Path podman =
        Programs.find("podman")
            .orElseThrow(
                () ->
                    new IllegalStateException("Podman is not installed. Run ci/install-servers."));
    // crun refuses hybrid cgroups, and Podman's own limits can lie above the hard ones.
    Files.writeString(
        folder.resolve("containers.conf"),
        """
        [containers]
        default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
        [engine]
        runtime = "runc"
        cgroup_manager = "cgroupfs"
        events_logger = "file"
        tmp_dir = "%s/tmp"
        """
            .formatted(run));
    Files.writeString(
        folder.resolve("storage.conf"),
        "[storage]\ndriver = \"vfs\"\ngraphroot = \"%1$s/store\"\nrunroot = \"%1$s/run\"\n"
            .formatted(run));
    program =
        script(
            "podman",
            """
        echo "$*" >>'%1$s/calls'
        CONTAINERS_CONF='%1$s/containers.conf' CONTAINERS_STORAGE_CONF='%1$s/storage.conf' exec '%2$s' "$@"
        """
                .formatted(folder, podman));
    // It ends with its input, so also with this JVM.
    network =
        new ProcessBuilder("unshare", "--net", "sh", "-c", "ip link set lo up && echo && exec cat")
            .redirectErrorStream(true)
            .start();
    assertThat(network.inputReader(UTF_8).readLine())
        .as("the network namespace's complaint")
        .isEmpty();
    importImages();
  }

  /** Each holds only the C library. The server comes in through {@link #containerArgs}. */
  private void importImages() throws IOException {
    Path root = Files.createDirectories(folder.resolve("root/lib64")).getParent();
    Path libraries = Files.createDirectories(root.resolve("lib/x86_64-linux-gnu"));
    for (String name :
        List.of("libc.so.6", "libm.so.6", "libdl.so.2", "librt.so.1", "libpthread.so.0")) {
      Files.copy(Path.of("/lib/x86_64-linux-gnu", name), libraries.resolve(name));
    }
    Files.copy(Path.of("/lib64/ld-linux-x86-64.so.2"), root.resolve("lib64/ld-linux-x86-64.so.2"));
    Files.copy(Zoo.library(), root.resolve("libzoo.so"));
    String archive = folder.resolve("root.tar").toString();
    succeed(List.of("tar", "-cf", archive, "-C", root.toString(), "."));
    String entry = "ENTRYPOINT " + Json.line(List.of(RealServer.binary().executable().toString()));
    ask("import", "--change", entry, "--change", "LABEL age=old", archive, OLD);
    ask("import", "--change", entry, "--change", "LABEL age=new", archive, NEW);
    ask(
        "import",
        "--change",
        entry,
        "--change",
        "ENV LD_PRELOAD=/libzoo.so",
        "--change",
        "ENV ZOO_KIND=uniform",
        "--change",
        "ENV ZOO_SIZE=1",
        archive,
        SLOW);
  }

  public static String containerArgs() {
    Path servers = RealServer.cache().resolve("servers");
    return Words.join(List.of("-v", servers + ":" + servers + ":ro", "--memory", "1g"));
  }

  /** Writes a shell script of that name, in a folder of its own. */
  public Path script(String name, String text) throws IOException {
    Path script = Files.createTempDirectory(folder, "bin").resolve(name);
    Files.writeString(script, "#!/bin/sh\n" + text).toFile().setExecutable(true);
    return script;
  }

  public Path program() {
    return program;
  }

  /** The arguments of every call so far. */
  public String calls() {
    return KernelFiles.read(folder.resolve("calls"));
  }

  /** The words that run a command in this Podman's network. */
  public List<String> inNetwork() {
    return List.of("nsenter", "--net=/proc/" + network.pid() + "/ns/net");
  }

  /**
   * All that exist, running or not. Podman's complaint stands in for one that goes while it is
   * listed.
   */
  public List<String> containers() {
    return Programs.run(
            List.of(
                program.toString(),
                "ps",
                "--all",
                "--external",
                "--format",
                "{{.Names}} {{.Status}}"),
            LIMIT)
        .output()
        .lines()
        .toList();
  }

  /** Podman does not know of a freezer that was written behind its back, so the kernel is asked. */
  public boolean hasFrozenContainer() {
    return Programs.run(List.of(program.toString(), "ps", "--format", "{{.Pid}}"), LIMIT)
        .output()
        .lines()
        .filter(pid -> pid.matches("\\d+"))
        .flatMap(pid -> KernelFiles.read(Path.of("/proc", pid, "cgroup")).lines())
        .map(line -> line.split(":", 3)[2])
        .flatMap(
            path ->
                Stream.of(
                    "freezer" + path + "/freezer.state",
                    "unified" + path + "/cgroup.events",
                    "." + path + "/cgroup.events"))
        .anyMatch(
            file ->
                KernelFiles.read(Path.of("/sys/fs/cgroup", file))
                    .matches("(?s).*(FROZEN|frozen 1).*"));
  }

  public String ask(String... words) {
    return succeed(
        Stream.of(inNetwork(), List.of(program.toString()), List.of(words))
            .flatMap(List::stream)
            .toList());
  }

  private static String succeed(List<String> command) {
    Programs.Result result = Programs.run(command, LIMIT);
    assertThat(result.succeeded()).as(result.output()).isTrue();
    return result.output();
  }

  @Override
  public void close() throws IOException {
    ask("rm", "--all", "--force", "--time", "0");
    network.getOutputStream().close();
    Disk.deleteTree(run);
  }
}
