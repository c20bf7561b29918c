package dev.tokenband.internal.run.baseline;

import static java.util.stream.Collectors.toMap;

import dev.tokenband.internal.results.read.BaselineFile;
import dev.tokenband.internal.support.Hashes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Respells the keys of entries from 0.1.0 and 0.2.0, which held the hash of a corpus's bytes, and
 * at first a row's number in place of its values. Only the test itself knows its corpus and row, so
 * this cannot be done as the file is opened.
 *
 * @param rowNumber the invocation as a number
 */
public record KeyMigration(BaselineKey key, String rowNumber, @Nullable Path corpus) {
  /** The entries, with the one that belongs to this test under today's key. */
  List<BaselineFile.Entry> apply(List<BaselineFile.Entry> entries) {
    List<BaselineFile.Entry> migrated = new ArrayList<>(entries);
    if (entries.stream().anyMatch(entry -> BaselineKey.of(entry).equals(key))) {
      return migrated;
    }
    Map<BaselineKey, BaselineFile.Entry> old =
        entries.stream()
            .filter(entry -> entry.keyVersion() == null)
            .collect(toMap(BaselineKey::of, entry -> entry));
    if (!old.isEmpty()) {
      earlierSpellings()
          .map(old::get)
          .filter(Objects::nonNull)
          .findFirst()
          .ifPresent(entry -> migrated.set(migrated.indexOf(entry), respelt(entry)));
    }
    return migrated;
  }

  private Stream<BaselineKey> earlierSpellings() {
    List<String> workloads =
        corpus == null
            ? List.of(key.workload())
            : waysToSave(corpus).map(this::withCorpus).toList();
    return Stream.of(key.invocation(), rowNumber)
        .flatMap(
            row ->
                workloads.stream()
                    .map(
                        workload ->
                            new BaselineKey(
                                key.test(),
                                row,
                                key.model(),
                                workload,
                                key.contextSize(),
                                key.machine())));
  }

  /** The hashes of the file as it is, and as Git or an editor may have saved it then. */
  private static Stream<String> waysToSave(Path corpus) {
    String text = BaselineKey.corpusText(corpus);
    return Stream.concat(
        Stream.of(Hashes.sha256(corpus)),
        Stream.of(text, text.stripTrailing(), text.stripTrailing() + "\n")
            .flatMap(saved -> Stream.of(saved, saved.replace("\n", "\r\n")))
            .flatMap(saved -> Stream.of(saved, "\uFEFF" + saved))
            .map(Hashes::sha256));
  }

  private String withCorpus(String sha256) {
    return key.workload().replaceFirst("corpus \\p{XDigit}{8}", BaselineKey.corpusPart(sha256));
  }

  private BaselineFile.Entry respelt(BaselineFile.Entry old) {
    return new BaselineFile.Entry(
        old.test(),
        key.invocation(),
        key.workload(),
        BaselineKey.VERSION,
        old.recorded(),
        old.figures(),
        old.acceptance(),
        old.setup(),
        old.machine());
  }
}
