package dev.tokenband.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;

/** Ways to make the real server worse. zoo/README.md defines each kind's size. */
public enum Zoo {
  UNIFORM,
  BUSY_STALL,
  SLEEPING_STALL,
  GROWTH,
  PREFILL,
  TOKENIZER,
  BUSY_SENDING,
  SLEEPING_SENDING,
  BATCH,
  WEAR,
  LEAK,
  IDLE_CPU,
  SLOW_START,
  GRAMMAR,
  RESTORE,
  CHAT_ROUTE,
  STALLED_ANSWER,
  PROBABILITIES,
  NO_TOP_K,
  LEAVERS,
  ADAPTER,
  EMBEDDINGS,
  IMAGES;

  private static Path library;

  /** The server's environment for a plant of that size, as {@code KEY=value}. */
  public String[] env(double size) {
    return new String[] {
      "LD_PRELOAD=" + library(), "ZOO_KIND=" + name().toLowerCase(Locale.ROOT), "ZOO_SIZE=" + size
    };
  }

  /** The same, for a plant that keeps an {@link Account} in that file. */
  public String[] env(double size, Path account) {
    return Stream.concat(Stream.of(env(size)), Stream.of("ZOO_ACCOUNT=" + account))
        .toArray(String[]::new);
  }

  /** Fills the placeholders {@code ${zoo.0}} to {@code ${zoo.2}} of a suite's {@code env}. */
  public Gate plant(Gate gate, double size) {
    String[] env = env(size);
    for (int i = 0; i < env.length; i++) {
      gate.set("zoo." + i, env[i]);
    }
    return gate;
  }

  /** The time that a server's steps took by themselves, and the time that the plant added. */
  public record Account(long ownNanos, long plantedNanos) {
    public static Account read(Path file) {
      try {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.nativeOrder());
        return new Account(bytes.getLong(), bytes.getLong());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  static synchronized Path library() {
    if (library == null) {
      library = Preload.compile("zoo");
    }
    return library;
  }
}
