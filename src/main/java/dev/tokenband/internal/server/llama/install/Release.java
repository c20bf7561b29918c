package dev.tokenband.internal.server.llama.install;

import dev.tokenband.internal.support.TokenbandException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A llama.cpp release, written as in {@code 9222}, {@code 7880:cuda} or {@code v0.9.0@github}.
 *
 * @param id a build number, or a tag such as v0.9.0
 * @param source github or conda, or empty to take conda where it is installed
 */
record Release(String id, Backend backend, String source) {
  static final String GITHUB = "github";
  static final String CONDA = "conda";
  private static final Pattern SPELLING =
      Pattern.compile(
          "(?:b?([1-9]\\d{0,8})|(v\\d{1,4}\\.\\d{1,4}\\.\\d{1,4}))(?::(\\w+))?(?:@(github|conda))?");

  enum Backend {
    CPU,
    CUDA,
    VULKAN,
    ROCM,
    METAL;

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static Release parse(String text) {
    Matcher match = SPELLING.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (match.matches()) {
      String wanted = Objects.requireNonNullElse(match.group(3), Backend.CPU.word());
      for (Backend backend : Backend.values()) {
        if (backend.word().equals(wanted)) {
          return new Release(
              Objects.requireNonNullElse(match.group(1), match.group(2)),
              backend,
              Objects.requireNonNullElse(match.group(4), ""));
        }
      }
    }
    List<String> backends = Arrays.stream(Backend.values()).map(Backend::word).toList();
    throw new TokenbandException(
        "The release \"%s\" is not understood. Give a llama.cpp build number such as 9222, or add a back end as in 7880:cuda (%s). A tag such as v0.9.0 will do too, and @github or @conda at the end chooses the source."
            .formatted(text, String.join(", ", backends)));
  }

  /** Another build, with the same back end and source. */
  Release numbered(int build) {
    return new Release(String.valueOf(build), backend, source);
  }

  boolean isTag() {
    return id.startsWith("v");
  }

  @Override
  public String toString() {
    return id
        + (backend == Backend.CPU ? "" : ":" + backend.word())
        + (source.isEmpty() ? "" : "@" + source);
  }
}
