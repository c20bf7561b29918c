package dev.tokenband.testing;

import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Compiles the preload libraries in zoo/. */
final class Preload {
  private Preload() {}

  /** Into a temporary file, because LD_PRELOAD cannot name a checkout with a space in its path. */
  static Path compile(String name) {
    Path compiler =
        Programs.find("cc")
            .orElseThrow(
                () -> new IllegalStateException("The zoo needs a C compiler, cc, on PATH."));
    Path file;
    try {
      file = Files.createTempFile("lib" + name, ".so");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    file.toFile().deleteOnExit();
    List<String> command = new ArrayList<>(List.of(compiler.toString(), "-o", file.toString()));
    command.addAll(
        Words.split(
            "-O2 -Wall -Wextra -Werror -shared -fPIC -pthread zoo/" + name + ".c -ldl -lm"));
    Programs.Result result = Programs.run(command, Duration.ofMinutes(2));
    if (!result.succeeded()) {
      throw new IllegalStateException("The zoo did not compile:\n" + result.output());
    }
    return file;
  }
}
