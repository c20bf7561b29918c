package dev.tokenband.internal.measure.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tokenband.internal.measure.requestfile.RequestFile;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.openai.ServerHandles;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.testing.OtherJvm;
import dev.tokenband.testing.Shared;
import dev.tokenband.testing.Slow;
import dev.tokenband.testing.StandIn;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringTokenizer;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileReplayTest {
  @TempDir Path folder;

  private static RequestFile fixture(String name) {
    return new RequestFile(Path.of("fixtures", "requests", name), 0, 1, 10);
  }

  /** Passes on the first request of that many scripts. A token is a word. */
  private static void replay(RequestFile file, int scripts, Consumer<Request> sink) {
    try (StandIn server = new StandIn(StandIn.Kind.VLLM);
        ServerHandle handle =
            ServerHandles.attach(server.url(), ServerHandles.workload(8, false))) {
      Scenario replay = new FileReplay(file).forSample();
      for (int i = 0; i < scripts; i++) {
        Script script = replay.script(handle.client(), new ScriptId(0, i, i, false));
        sink.accept(script.next(null).orElseThrow());
      }
      replay.endSample();
    }
  }

  private static List<Request> requests(RequestFile file, int scripts) {
    List<Request> requests = new ArrayList<>();
    replay(file, scripts, requests::add);
    return requests;
  }

  private static String opening(Request request) {
    return request.prompt().messages().get(0).path("content").asText();
  }

  private static int sharedWords(Request one, Request other) {
    return Arrays.mismatch(opening(one).split(" ", -1), opening(other).split(" ", -1));
  }

  @ParameterizedTest
  @CsvSource({"mooncake-conversation-200.jsonl, 164864", "mooncake-synthetic-150.jsonl, 158912"})
  void aPublicTraceAllowsItsKnownReuse(String name, int reusable) {
    RequestFile file = new RequestFile(Shared.file("traffic/" + name), 0, 1, 10);

    assertThat(requests(file, file.rows()).stream().mapToInt(Request::seenTokens).sum())
        .isEqualTo(reusable);
  }

  @Test
  void blocksAreSharedWithinAPassAndNeverBetweenPasses() {
    List<Request> sent = requests(fixture("mooncake.jsonl"), 6);

    assertThat(sent).extracting(Request::seenTokens).containsExactly(0, 0, 1024, 0, 0, 1024);
    assertThat(opening(sent.get(2))).startsWith(opening(sent.get(1)));
    assertThat(new StringTokenizer(opening(sent.get(2))).countTokens())
        .isCloseTo(1300, withinPercentage(5));
    assertThat(sharedWords(sent.get(0), sent.get(1))).isLessThan(4);
    assertThat(sharedWords(sent.get(1), sent.get(4))).isZero();
  }

  @Test
  void aRequestKeepsItsFieldsButNotItsModelOrItsAnswer() {
    List<Request> sent = requests(fixture("chat.jsonl"), 3);

    assertThat(sent.get(0).fields()).containsOnlyKeys("top_k");
    assertThat(sent.get(0).serverSampling()).isTrue();
    assertThat(opening(sent.get(0))).matches("\\d{6} Answer briefly\\.");
    assertThat(sent.get(1).fields()).isEmpty();
    assertThat(sent.get(1).prompt().messages()).hasSize(1);
    assertThat(sharedWords(sent.get(0), sent.get(2))).isZero();
  }

  /** Reads a file, and makes the requests of all its rows. */
  static final class WholeFile {
    private WholeFile() {}

    public static void main(String[] args) {
      RequestFile file = new RequestFile(Path.of(args[0]), 0, 1, 10);
      AtomicInteger made = new AtomicInteger();
      replay(file, file.rows(), request -> made.incrementAndGet());
      System.out.println(made + " requests");
    }
  }

  @Test
  @Slow
  void aFileOfTwiceTheHeapIsStreamed() throws IOException {
    Path file = folder.resolve("large.json");
    String row =
        "{\"conversations\":[{\"from\":\"human\",\"value\":\"" + "word ".repeat(2000) + "\"}]}";
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int i = 0; i < 7000; i++) {
        out.write((i == 0 ? "[" : ",") + row);
      }
      out.write("]");
    }
    List<String> command = OtherJvm.command(WholeFile.class, "-Xmx32m");
    command.add(file.toString());

    assertThat(Programs.run(command, System.getenv(), Duration.ofMinutes(3)).toString())
        .contains("7000 requests");
  }

  @Test
  void theLightRowsAtTheTopDoNotStandForAFile() throws IOException {
    String rows =
        "{\"prompt\": \"a\"}\n".repeat(5)
            + ("{\"prompt\": \"" + "word ".repeat(200) + "\"}\n").repeat(5);
    RequestFile file =
        new RequestFile(Files.writeString(folder.resolve("sorted.jsonl"), rows), 0, 1, 10);
    try (StandIn server = new StandIn(StandIn.Kind.VLLM);
        ServerHandle handle =
            ServerHandles.attach(server.url(), ServerHandles.workload(8, false))) {
      Scenario replay = new FileReplay(file).forSample();
      List<Boolean> light = new ArrayList<>();
      for (int i = 0; i < 10; i++) {
        replay.script(handle.client(), new ScriptId(0, i, i, false));
        light.add(replay.lighterThanTheWhole().isPresent());
      }
      replay.endSample();

      assertThat(light).startsWith(true, true, true, true, true).endsWith(false, false);
    }
  }
}
