package dev.tokenband.internal.server.llama.install;

import dev.tokenband.internal.support.TokenbandException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A llama.cpp build number and a back end, written {@code 9222} or {@code 7880:cuda}. */
record Release(int number, Backend backend) {
  private static final Pattern SPELLING = Pattern.compile("b?([1-9]\\d{0,8})(?::(\\w+))?");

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
      String wanted = Objects.requireNonNullElse(match.group(2), Backend.CPU.word());
      for (Backend backend : Backend.values()) {
        if (backend.word().equals(wanted)) {
          return new Release(Integer.parseInt(match.group(1)), backend);
        }
      }
    }
    List<String> backends = Arrays.stream(Backend.values()).map(Backend::word).toList();
    throw new TokenbandException(
        "The release \""
            + text
            + "\" is not understood. Give a llama.cpp build number such as 9222, or add a back end as in 7880:cuda ("
            + String.join(", ", backends)
            + ").");
  }

  @Override
  public String toString() {
    return backend == Backend.CPU ? String.valueOf(number) : number + ":" + backend.word();
  }
}
