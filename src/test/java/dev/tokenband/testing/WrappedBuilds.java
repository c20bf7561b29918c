package dev.tokenband.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Scripts that stand for builds: each starts the real server, with variables of its own. */
public final class WrappedBuilds {
  private WrappedBuilds() {}

  /** {@code env} gives a build's variables as KEY=value, by its number. */
  public static List<Path> in(Path folder, int count, IntFunction<String[]> env) {
    return IntStream.range(0, count)
        .mapToObj(
            number -> {
              Path script = folder.resolve("build-" + number).resolve("llama-server");
              Disk.replace(
                  script,
                  "#!/bin/sh\n# %s\nexec env %s %s \"$@\"\n"
                      .formatted(
                          number,
                          Words.join(List.of(env.apply(number))),
                          Words.join(List.of(RealServer.binary().executable().toString()))));
              assertThat(script.toFile().setExecutable(true)).isTrue();
              return script;
            })
        .toList();
  }

  public static String listed(List<Path> builds) {
    return builds.stream().map(Path::toString).collect(joining(","));
  }
}
