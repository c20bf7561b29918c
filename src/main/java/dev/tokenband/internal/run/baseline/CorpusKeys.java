package dev.tokenband.internal.run.baseline;

import static java.util.stream.Collectors.toSet;

import dev.tokenband.internal.results.read.BaselineFile;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.TextDecoding;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A key holds the hash of the corpus's bytes, which change when Git or an editor saves it anew. */
final class CorpusKeys {
  private CorpusKeys() {}

  /** The key of the entry that was recorded with the same text, however saved; else {@code key}. */
  static BaselineKey asRecorded(BaselineKey key, Path corpus, Path baselines) {
    Set<BaselineKey> recorded =
        BaselineFile.read(baselines).orElse(List.of()).stream()
            .map(BaselineKey::of)
            .collect(toSet());
    if (recorded.isEmpty() || recorded.contains(key)) {
      return key;
    }
    for (String saved : otherEndings(text(corpus))) {
      for (String lineEnd : List.of("\n", "\r\n")) {
        for (String mark : List.of("", "\uFEFF")) {
          BaselineKey other = key.withCorpus(Hashes.sha256(mark + saved.replace("\n", lineEnd)));
          if (recorded.contains(other)) {
            return other;
          }
        }
      }
    }
    return key;
  }

  private static List<String> otherEndings(String text) {
    return Stream.of(text, text.stripTrailing(), text.stripTrailing() + "\n").distinct().toList();
  }

  private static String text(Path corpus) {
    try {
      return TextDecoding.text(Files.readAllBytes(corpus), CodingErrorAction.REPLACE)
          .replaceAll("\r\n?", "\n");
    } catch (IOException e) {
      throw TokenbandException.cannot("read the corpus " + corpus, e);
    }
  }
}
