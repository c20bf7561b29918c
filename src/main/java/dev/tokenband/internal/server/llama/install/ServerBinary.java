package dev.tokenband.internal.server.llama.install;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A llama-server, or a wrapper script that starts one.
 *
 * @param origin how it was found, such as "PATH" or "release 9222"
 * @param env the variables that it needs in order to start
 * @param release null unless Tokenband installed it
 */
public record ServerBinary(
    Path executable, String origin, Map<String, String> env, @Nullable String release) {
  static final String NAME = "llama-server";

  private static final Pattern SETS_A_FLAG =
      Pattern.compile("LLAMA_ARG_.*|LLAMA_LOG_.*|LLAMA_API_KEY|AIP_(MODE|HTTP_PORT)");

  public ServerBinary(Path executable, String origin, Map<String, String> env) {
    this(executable, origin, env, null);
  }

  /** The same binary, started with these variables too. They win over its own. */
  public ServerBinary with(Map<String, String> variables) {
    Map<String, String> merged = new HashMap<>(env);
    merged.putAll(variables);
    return new ServerBinary(executable, origin, Map.copyOf(merged), release);
  }

  /** Whether llama.cpp's programs take that variable as they take a flag. */
  public static boolean setsAFlag(String variable) {
    return SETS_A_FLAG.matcher(variable).matches();
  }

  /** The environment for this build's programs. No inherited variable sets a flag unseen. */
  public Map<String, String> environment() {
    Map<String, String> whole = new HashMap<>(System.getenv());
    whole.keySet().removeIf(ServerBinary::setsAFlag);
    whole.putAll(env);
    return whole;
  }

  /** Another program of the same build, such as llama-tokenize. */
  public Optional<Path> sibling(String name) {
    return firstProgram(name, Stream.of(realFile(), executable).map(Disk::folderOf));
  }

  /** The server in an unpacked archive, a conda environment (Unix or Windows) or a source tree. */
  static Optional<Path> within(Path folder) {
    return firstProgram(
        NAME, Stream.of("", "bin", "Library/bin", "build/bin").map(folder::resolve));
  }

  private static Optional<Path> firstProgram(String name, Stream<Path> folders) {
    return folders
        .map(folder -> folder.resolve(Programs.onWindows() ? name + ".exe" : name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  boolean isScript() {
    try (InputStream in = Files.newInputStream(executable)) {
      return (in.read() == '#' && in.read() == '!')
          || executable.toString().matches("(?i).*\\.(bat|cmd)");
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** The file behind any links. */
  Path realFile() {
    try {
      return executable.toRealPath();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  TokenbandException unreadable(IOException failure) {
    return TokenbandException.cannot("read the server binary " + executable, failure);
  }
}
