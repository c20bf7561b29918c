package dev.tokenband.internal.server.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.support.Json;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

/** However a real log is saved, collected or damaged, it reads the same or proves less. */
class LogPropertiesTest {
  private Path file;

  /** The ways in which a line reaches a file. */
  enum Collected {
    PLAIN(line -> line),
    COLOURED(line -> "\033[0m\033[35m" + line),
    JOURNALD(line -> "Mar  3 08:06:03 box llama-server[4242]: " + line),
    JOURNALD_ISO(line -> "2026-03-03T08:06:03+0100 box.lan run.sh[7]: " + line),
    JOURNALD_JSON(line -> Json.line(Map.of("MESSAGE", line))),
    COMPOSE(line -> "llama-1  | " + line),
    COMPOSE_TIMED(line -> "llama_1 | 2026-03-03T08:06:03.123456789Z " + line),
    KUBERNETES(line -> "2026-03-03T08:06:03.123456789+01:00 stderr F " + line),
    DOCKER_JSON(line -> Json.line(Map.of("log", line + "\n", "stream", "stderr"))),
    JSON_LINES(line -> Json.line(Map.of("type", "log", "time", 1, "msg", line + "\n")));

    @SuppressWarnings("ImmutableEnumChecker") // The lambdas capture nothing.
    final UnaryOperator<String> wrap;

    Collected(UnaryOperator<String> wrap) {
      this.wrap = wrap;
    }
  }

  @BeforeProperty
  void createFile() throws IOException {
    file = Files.createTempFile("tokenband", ".log");
  }

  @AfterProperty
  void deleteFile() throws IOException {
    Files.delete(file);
  }

  @Provide
  Arbitrary<Path> logs() throws IOException {
    try (Stream<Path> files = Files.list(CapturedLogsTest.LOGS)) {
      return Arbitraries.of(files.filter(log -> log.toString().endsWith(".log")).sorted().toList());
    }
  }

  @Provide
  Arbitrary<String> charsets() {
    return Arbitraries.of("UTF-8", "UTF-16LE", "UTF-16BE");
  }

  @Provide
  Arbitrary<String> lineEnds() {
    return Arbitraries.of("\n", "\r\n", "\r", "\r\r\n");
  }

  @Property(seed = "11", tries = 250)
  void readsTheSameHoweverItWasSaved(
      @ForAll("logs") Path log,
      @ForAll Collected collected,
      @ForAll("charsets") String charset,
      @ForAll("lineEnds") String lineEnd,
      @ForAll boolean marked)
      throws IOException {
    String text = text(log).lines().map(collected.wrap).collect(joining(lineEnd));

    assertThat(read(((marked ? "\uFEFF" : "") + text).getBytes(Charset.forName(charset))))
        .isEqualTo(LogReader.read(log));
  }

  @Property(seed = "12", tries = 80)
  void aLogCutShortNeverProvesMore(
      @ForAll("logs") Path log, @ForAll @IntRange(max = 100) int percent) throws IOException {
    List<String> lines = text(log).lines().toList();
    ServerFacts whole = LogReader.read(log);

    ServerFacts cut =
        read(String.join("\n", lines.subList(0, lines.size() * percent / 100)).getBytes(UTF_8));

    assertThat(cut.ready()).isIn(null, false, whole.ready());
    assertThat(cut.draftState()).isIn("unknown", whole.draftState());
    assertThat(cut.cudaArchs()).isIn(null, whole.cudaArchs());
    assertThat(cut.contextPerSlot()).isIn(null, whole.contextPerSlot());
  }

  @Property(seed = "13", tries = 120)
  void theLastOfTwoStartsCounts(@ForAll("logs") Path first, @ForAll("logs") Path second)
      throws IOException {
    // At -lv 2 no line marks a start.
    Assume.that(!(first + " " + second).contains("warnings-only"));

    assertThat(read((text(first) + text(second)).getBytes(UTF_8)))
        .isEqualTo(LogReader.read(second));
  }

  @Property(seed = "14", tries = 200)
  void damageGivesFactsThatAreSafeToPrint(@ForAll("logs") Path log, @ForAll long seed)
      throws IOException {
    byte[] bytes = Files.readAllBytes(log);
    Random random = new Random(seed);
    for (int i = 0; i < bytes.length / 40; i++) {
      bytes[4 + random.nextInt(bytes.length - 4)] =
          (byte) (random.nextBoolean() ? '9' : random.nextInt());
    }

    List<String> quoted = new ArrayList<>();
    read(bytes).proof().values().forEach(quoted::addAll);
    quoted.addAll(LogExcerpt.of(file));

    assertThat(quoted)
        .isNotEmpty()
        .allMatch(line -> line.length() <= LogLine.QUOTED_CHARS + 3)
        .allMatch(line -> line.chars().noneMatch(Character::isISOControl));
  }

  private static String text(Path log) throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  private ServerFacts read(byte[] bytes) throws IOException {
    return LogReader.read(Files.write(file, bytes));
  }
}
