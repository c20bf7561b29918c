package dev.tokenband.internal.support.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class EventParserTest {
  private final List<String> events = new ArrayList<>();

  private EventParser parser() {
    events.clear();
    return new EventParser(
        (data, length, isError) ->
            events.add((isError ? "error " : "") + new String(data, 0, length, UTF_8)));
  }

  private List<String> read(byte[] stream, Random cuts) {
    EventParser parser = parser();
    for (int from = 0; from < stream.length; ) {
      int to = Math.min(stream.length, from + 1 + cuts.nextInt(1 << cuts.nextInt(12)));
      parser.feed(Arrays.copyOfRange(stream, from, to), to - from);
      from = to;
    }
    if (!parser.finish()) {
      events.add("cut");
    }
    return List.copyOf(events);
  }

  private List<String> read(String stream) {
    return read(stream.getBytes(UTF_8), new Random(1));
  }

  @Provide
  Arbitrary<List<String>> payloads() {
    Arbitrary<String> piece =
        Arbitraries.of("a", " ", ":", "data: ", "\n", "é", "語", "😀", "{\"x\":1}", "w".repeat(700));
    return piece.list().ofMinSize(1).ofMaxSize(8).map(p -> String.join("", p)).list().ofMaxSize(8);
  }

  @Property(seed = "5", tries = 400)
  void eventsSurviveAnyLineEndingNoiseAndCutting(
      @ForAll("payloads") List<String> payloads, @ForAll long seed) {
    Random random = new Random(seed);
    String eol = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
    List<String> noise = List.of("", ":" + eol, ": ping" + eol + eol, "id: 7" + eol, "retry" + eol);
    StringBuilder stream = new StringBuilder(random.nextBoolean() ? "\uFEFF" : "");
    for (String payload : payloads) {
      stream.append(noise.get(random.nextInt(noise.size())));
      for (String line : payload.split("\n", -1)) {
        boolean space = line.startsWith(" ") || random.nextBoolean();
        stream.append(space ? "data: " : "data:").append(line).append(eol);
      }
      stream.append(eol);
    }

    assertThat(read(stream.append(eol).toString().getBytes(UTF_8), random)).isEqualTo(payloads);
  }

  @Provide
  Arbitrary<byte[]> garbage() {
    return Arbitraries.of(
            "data:", "error:", "event:", "error", "\n", "\r", " ", "\u00ff", "\0", "x")
        .list()
        .ofMaxSize(60)
        .map(pieces -> String.join("", pieces).getBytes(StandardCharsets.ISO_8859_1));
  }

  @Property(seed = "3", tries = 600)
  void garbageReadsTheSameHoweverItIsCut(@ForAll("garbage") byte[] stream, @ForAll long seed) {
    assertThat(read(stream, new Random(seed))).isEqualTo(read(stream, new Random(seed + 1)));
  }

  @Example
  void bothSpellingsOfAnErrorAreErrors() {
    assertThat(read("error: old\n\nevent: error\ndata: new\n\nevent: message\ndata: fine\n\n"))
        .containsExactly("error old", "error new", "fine");
  }

  @Example
  void aLastEventNeedsItsLineButNotItsEmptyLine() {
    assertThat(read("data: whole\n")).containsExactly("whole");
    assertThat(read("data: whole\n\ndata: {\"ha")).containsExactly("whole", "cut");
  }

  @Example
  void anEventIsRefusedAtTheLimitInOneLineOrInMany() {
    for (String ending : List.of("xxxxxxx", "\ndata: ")) {
      EventParser parser = parser();
      parser.feed("data: ".getBytes(UTF_8), 6);
      byte[] mebibyte = ("x".repeat((1 << 20) - 7) + ending).getBytes(UTF_8);
      for (int i = 1; i < EventParser.MAX_EVENT_MIB; i++) {
        parser.feed(mebibyte, mebibyte.length);
      }

      assertThatThrownBy(
              () -> {
                parser.feed(mebibyte, mebibyte.length);
                parser.feed(mebibyte, 200);
              })
          .hasMessageContaining("event of more than 16 MiB");
    }
  }
}
