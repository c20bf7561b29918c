package dev.tokenband.internal.server.llama.gguf;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the parts of a model that llama-gguf-split has cut up, as llama.cpp does: by name. */
final class Shards {
  private static final Pattern NAME = Pattern.compile("(.*)-\\d{5}-of-\\d{5}\\.gguf");

  private Shards() {}

  /** All files of the model, the first one first. */
  static List<GgufFile> read(Path file) {
    GgufFile first = HeaderParser.read(file);
    long count = first.metadata().number("split.count").orElse(1);
    if (count <= 1) {
      return List.of(first);
    }
    long number = numberOf(first);
    Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
    String stem = name.matches() ? name.group(1) : "NAME";
    Path expected = part(file, stem, 1, count);
    if (number != 1) {
      throw ModelErrors.of(
          file, "is part " + number + " of " + count, "Name the first part, " + expected + ".");
    }
    if (!expected.equals(file)) {
      throw ModelErrors.of(
          file,
          "is part 1 of " + count + ", but was renamed",
          "Name it " + expected.getFileName() + ", so that the other parts are found.");
    }
    List<GgufFile> parts = new ArrayList<>(List.of(first));
    for (long next = 2; next <= count; next++) {
      Path path = part(file, stem, next, count);
      if (Files.notExists(path)) {
        throw ModelErrors.of(
            file,
            "lacks part " + next + " of " + count,
            "Put " + path.getFileName() + " in the same folder.");
      }
      GgufFile part = HeaderParser.read(path);
      if (numberOf(part) != next) {
        throw ModelErrors.damaged(path, "it holds part " + numberOf(part) + ", not part " + next);
      }
      parts.add(part);
    }
    return parts;
  }

  private static long numberOf(GgufFile part) {
    return part.metadata().number("split.no").orElse(0) + 1;
  }

  private static Path part(Path beside, String stem, long number, long count) {
    return beside.resolveSibling(
        String.format(Locale.ROOT, "%s-%05d-of-%05d.gguf", stem, number, count));
  }
}
