package dev.tokenband.internal.server.llama.gguf;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.PathLock;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** The embedded models: seeded random weights in real architectures, the same bytes each time. */
public final class SyntheticModels {
  public static final String DEFAULT = ModelSpec.PREFIX + "dense";

  /** Part of each cached file's name. Raise it whenever a spec comes to mean other bytes. */
  private static final int VERSION = 1;

  private static final int MAX_GIB = 64;

  private SyntheticModels() {}

  /** Whether {@code model} names an embedded model, rightly or wrongly, rather than a file. */
  public static boolean isSpec(String model) {
    return model.strip().toLowerCase(Locale.ROOT).startsWith(ModelSpec.PREFIX);
  }

  /** Throws if the spec is misspelt or out of range. It touches no file. */
  public static void validate(String spec) {
    ModelSpec.parse(spec);
  }

  public static Path cached(String spec, Path cache) {
    return open(spec, cache).path();
  }

  /** The model in the cache. It is written first if it is missing or broken. */
  @SuppressWarnings("try") // The lock is held, not used.
  public static ModelFile open(String spec, Path cache) {
    ModelSpec parsed = ModelSpec.parse(spec);
    Optional<GgufFile> vocab = vocabOf(parsed);
    String key =
        Hashes.sha256(parsed.numbers() + vocab.map(GgufFile::headerSha256).orElse(""))
            .substring(0, 12);
    String name = "synthetic-" + parsed.kind().word() + "-v" + VERSION + "-" + key;
    Path file = cache.toAbsolutePath().resolve("models").resolve(name + ".gguf");
    Optional<ModelFile> whole = written(file);
    if (whole.isPresent()) {
      return whole.get();
    }
    try (PathLock lock = PathLock.acquire(file.resolveSibling(name + ".lock"), () -> {})) {
      if (!wrote(file)) {
        Disk.replace(file, layOut(spec, parsed, vocab)::writeTo);
      }
    }
    return ModelFile.read(file);
  }

  /** Writes the model to {@code file}, atomically. */
  public static void write(String spec, Path file) {
    ModelSpec parsed = ModelSpec.parse(spec);
    Disk.replace(file, layOut(spec, parsed, vocabOf(parsed))::writeTo);
  }

  /** Whether the file is a whole embedded model, which can be written again at any time. */
  public static boolean wrote(Path file) {
    return written(file).isPresent();
  }

  private static Optional<ModelFile> written(Path file) {
    try {
      ModelFile model = ModelFile.read(file);
      return model.name().startsWith(ModelLayout.NAME_PREFIX)
          ? Optional.of(model)
          : Optional.empty();
    } catch (TokenbandException missingOrBroken) {
      return Optional.empty();
    }
  }

  private static Optional<GgufFile> vocabOf(ModelSpec spec) {
    return Optional.ofNullable(spec.vocab()).map(HeaderParser::read);
  }

  private static GgufWriter layOut(String spec, ModelSpec parsed, Optional<GgufFile> vocab) {
    GgufWriter model =
        ModelLayout.of(parsed, vocab.map(Vocabulary::of).orElseGet(Vocabulary::english));
    double gib = model.weightBytes() / (double) (1 << 30);
    if (gib > MAX_GIB) {
      throw new TokenbandException(
          "The model \"%s\" would take %s GiB, over the limit of %s. Lower its layers, width or experts."
              .formatted(spec, Numbers.fixed(gib, 1), MAX_GIB));
    }
    return model;
  }
}
