package dev.tokenband.internal.server.llama.install;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Programs;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a server binary is, by content: build numbers cannot be trusted. */
public final class BuildIdentity {

  private static final Duration VERSION_LIMIT = Duration.ofSeconds(10);
  private static final Pattern VERSION = Pattern.compile("(?m)^version: *(.+)$");

  private BuildIdentity() {}

  private record Contents(
      @Nullable String version, String sha256, SortedMap<String, String> libraries) {
    Contents {
      // A damaged cache file may lack either.
      requireNonNull(sha256);
      requireNonNull(libraries);
    }
  }

  /** Hashes the binary and its libraries, or recalls the hashes if no file has changed since. */
  public static Setup.Build of(BuildMemo memo) {
    ServerBinary binary = memo.binary();
    // A build without a version did not start, perhaps for lack of a driver, so it is tried again.
    Contents build =
        memo.recallOrLearn(
            "identity", Contents.class, kept -> kept.version() != null, () -> examine(binary));
    return new Setup.Build(
        binary.executable().toString(),
        binary.origin(),
        build.version(),
        build.sha256(),
        new TreeMap<>(build.libraries()),
        binary.release());
  }

  private static Contents examine(ServerBinary binary) {
    List<String> command = List.of(binary.executable().toString(), "--version");
    Matcher line =
        VERSION.matcher(Programs.run(command, binary.environment(), VERSION_LIMIT).output());
    SortedMap<String, String> libraries = new TreeMap<>();
    BuildLibraries.of(binary).forEach((name, file) -> libraries.put(name, Hashes.sha256(file)));
    return new Contents(
        line.find() ? line.group(1).strip() : null, Hashes.sha256(binary.executable()), libraries);
  }
}
