package dev.tokenband.internal.server.openai;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.support.TokenbandException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class StreamReaderTest {
  private static final long MS = 1_000_000;
  private static final String END = "{'choices':[{'delta':{},'finish_reason':'length'}]}";

  /** Event n arrives after n milliseconds. */
  private static Response read(String... events) {
    return read(StreamObserver.NONE, events);
  }

  private static Response read(StreamObserver observer, String... events) {
    StreamReader reader = new StreamReader(100, observer);
    for (int i = 0; i < events.length; i++) {
      byte[] data = events[i].replace('\'', '"').getBytes(UTF_8);
      reader.event((i + 1) * MS, data, 0, data.length);
    }
    return reader.response(0);
  }

  private static String delta(String fields, int tokens) {
    return "{'choices':[{'delta':{" + fields + "}}],'usage':{'completion_tokens':" + tokens + "}}";
  }

  @Example
  void theClockRunsFromTheFirstThoughtToTheLastWord() {
    Response answer =
        read(
            delta("'role':'assistant','content':''", 0),
            delta("'reasoning':'hm','reasoning_content':'hm'", 3),
            delta("'content':null", 4),
            delta("'content':'語'", 9),
            END,
            "{'choices':[],'usage':{'completion_tokens':9}}");

    assertThat(answer.ttftMs()).isEqualTo(2);
    assertThat(answer.text()).isEqualTo("hm語");
    assertThat(answer.decodeRate()).hasValue(3000);
  }

  @Example
  void anOpeningThatWasHeldBackDoesNotInflateTheRate() {
    StreamReader reader = new StreamReader(128, StreamObserver.NONE);
    long now = 700 * MS;
    for (int token = 1; token <= 128; token++) {
      now += token <= 64 ? 20_000 : 10 * MS;
      byte[] data = delta("'content':'a'", token).replace('\'', '"').getBytes(UTF_8);
      reader.event(now, data, 0, data.length);
    }
    reader.event(now, "[DONE]".getBytes(UTF_8), 0, 6);

    assertThat(reader.response(0).decodeRate()).hasValue(100);
  }

  @Example
  void theWaitForTheFirstTokenLastsUntilHeldTextArrives() {
    Response answer =
        read(
            delta("'role':'assistant'", 1),
            delta("'content':'" + " word".repeat(98) + "'", 98),
            delta("'content':' word'", 99),
            END);

    assertThat(answer.ttftMs()).isEqualTo(2);
    assertThat(answer.decodeRate()).hasValue(1000);
  }

  @Example
  void openingTokensThatHaveNoTextAreNotHeldText() {
    List<String> events = new ArrayList<>();
    for (int token = 1; token <= 20; token++) {
      events.add(delta(token < 20 ? "'content':''" : "'content':' word'", token));
    }
    events.add(END);

    assertThat(read(events.toArray(String[]::new)).ttftMs()).isEqualTo(1);
  }

  @Example
  void emptyChunksInMidAnswerHeldTextOnlyIfMoreThanATokenFollows() {
    assertThat(heldBefore("'content':' more than one token'")).containsExactly(2);
    assertThat(heldBefore("'content':'語'")).isEmpty();
    assertThat(heldBefore("'tool_calls':[{'function':{'name':'the_weather_in_a_city'}}]"))
        .isEmpty();
  }

  /** What an observer hears of a word and two empty chunks, once those fields follow. */
  private static List<Integer> heldBefore(String fields) {
    List<Integer> held = new ArrayList<>();
    StreamObserver observer =
        new StreamObserver() {
          @Override
          public void tokens(long nanos, int tokensSoFar) {}

          @Override
          public void heldBack(int chunks) {
            held.add(chunks);
          }
        };
    String empty = "'content':''";
    read(
        observer,
        delta("'content':'a'", 1),
        delta(empty, 2),
        delta(empty, 3),
        delta(fields, 4),
        END);
    return held;
  }

  @Example
  void aTotalOnTheClosingChunkIsNoRunningCount() {
    Response answer =
        read(
            delta("'content':' a a'", 0),
            delta("'content':' b b b b'", 0),
            "{'choices':[{'delta':{'content':' c c c c'},'finish_reason':'length'}],'usage':{'completion_tokens':10}}");

    assertThat(List.of(answer.firstTokens(), answer.lastTokens())).containsExactly(2, 10);
  }

  @Example
  void logprobsAndToolCallsAddNoText() {
    assertThat(
            read(
                    "{'choices':[{'delta':{'content':'a','x':{'text':'b'}},'logprobs':{'content':[{'text':'c'}]}}]}",
                    END)
                .text())
        .isEqualTo("a");
  }

  @Example
  void errorsInAnyPlaceAndCleanCutsAreNamed() {
    assertThatThrownBy(() -> read("{'id':1,'error':{'message':'boom'}}"))
        .hasMessageContaining("boom");
    assertThatThrownBy(() -> read("{'object':'error','message':'boom'}"))
        .hasMessageContaining("boom");
    assertThatThrownBy(() -> read(delta("'content':'a'", 1)))
        .hasMessageContaining("cut its stream short, after 1 of 100 tokens");
  }

  @Property(seed = "7", tries = 300)
  void aSteadyPaceIsReadExactlyHoweverItIsBundled(
      @ForAll @IntRange(min = 1, max = 8) int first,
      @ForAll @IntRange(min = 1, max = 8) int size,
      @ForAll @IntRange(min = 1, max = 10) int more,
      @ForAll boolean continuous) {
    List<String> events = new ArrayList<>();
    for (int i = 0; i <= more; i++) {
      String text = " ab".repeat(i == 0 ? first : size);
      events.add(delta("'content':'" + text + "'", continuous ? first + i * size : 0));
    }
    events.add(END);
    events.add("{'choices':[],'usage':{'completion_tokens':" + (first + more * size) + "}}");

    assertThat(read(events.toArray(String[]::new)).decodeRate()).hasValue(size * 1000);
  }

  @Property(seed = "11", tries = 3000)
  void aDamagedEventIsReadOrNamed(@ForAll long seed) {
    Random random = new Random(seed);
    StringBuilder event =
        new StringBuilder(
            "{'model':'m','choices':[{'text':'a','token_ids':[1,2],'finish_reason':null}],"
                + "'usage':{'completion_tokens':2},'timings':{'predicted_ms':1.5}}");
    List<String> junk =
        List.of("", "[", "]", "{", "}", ",", "'", "null", "-", "99999999999", "1e999", "\\");
    for (int i = random.nextInt(3); i >= 0; i--) {
      int at = random.nextInt(event.length());
      event.replace(at, at + random.nextInt(8), junk.get(random.nextInt(junk.size())));
    }

    assertThat(catchThrowable(() -> read(event.toString(), END)))
        .matches(thrown -> thrown == null || thrown instanceof TokenbandException);
  }

  /** A final usage of 100, after that text in so many chunks. */
  private static Response showing(String text, int chunks) {
    List<String> events =
        new ArrayList<>(Collections.nCopies(chunks, delta("'content':'" + text + "'", 0)));
    events.add(END);
    events.add("{'choices':[],'usage':{'completion_tokens':100}}");
    return read(events.toArray(String[]::new));
  }

  @Property
  void tokensThatNeverShowDoNotRaiseTheRate(@ForAll @IntRange(min = 2, max = 100) int shown) {
    assertThat(showing(" word", shown).decodeRate()).hasValue(1000);
  }

  @Example
  void aRunningCountWithoutAnyTextIsWithheld() {
    List<String> events = new ArrayList<>();
    for (int token = 1; token <= 100; token++) {
      events.add(delta("'content':''", token));
    }
    events.add(END);
    Request request = new Request(Prompt.ofText("Once", 1), 100, false);

    assertThat(StreamChecks.count(request, read(events.toArray(String[]::new))))
        .contains("sent only 0 bytes of text");
  }

  @Example
  void theBytesOfACharacterStillCountAsTokens() {
    assertThat(showing("語", 50).decodeRate()).hasValue(2000);
  }

  @Example
  void bundlesThatLeaveMostTokensHiddenAreWithheld() {
    Request request = new Request(Prompt.ofText("Once", 1), 100, false);

    assertThat(StreamChecks.count(request, showing(" two words", 15))).contains("most are hidden");
    assertThat(StreamChecks.count(request, showing(" two words", 50))).isNull();
  }
}
