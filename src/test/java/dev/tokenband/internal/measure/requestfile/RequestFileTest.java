package dev.tokenband.internal.measure.requestfile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestFileTest {
  private static final Path FIXTURES = Path.of("fixtures", "requests");

  @TempDir Path folder;

  private static RequestFile read(Path file) {
    return new RequestFile(file, 0, 1, 10);
  }

  private static int outputTokens(RequestFile file) {
    try (RowReader reader = file.open()) {
      return Stream.generate(() -> reader.next().orElseThrow())
          .limit(file.rows())
          .mapToInt(
              row ->
                  row.lengths() != null
                      ? row.lengths().output()
                      : row.turns().stream().mapToInt(file::answerTokens).sum())
          .sum();
    }
  }

  private Path saved(String text) throws IOException {
    return Files.writeString(folder.resolve("saved"), text);
  }

  @ParameterizedTest
  @CsvSource({
    "chat.jsonl, 2, 2, 12,",
    "batch.jsonl, 2, 2, 11,",
    "vllm-custom.jsonl, 2, 2, 16,",
    "sharegpt.json, 2, 3, 18,",
    "aiperf-single.jsonl, 2, 2, 16, 500",
    "aiperf-multi.jsonl, 1, 2, 16,",
    "mooncake.jsonl, 3, 3, 85, 900",
    "azure.csv, 3, 3, 16, 1750",
    "burstgpt.csv, 2, 2, 12, 3000"
  })
  void eachLayoutIsKnownByItsContentHoweverItIsSaved(
      String name, int rows, int requests, int outputTokens, Long spanMs) throws IOException {
    String text = Files.readString(FIXTURES.resolve(name));
    RequestFile clean = read(saved(text));

    assertThat(clean.rows()).isEqualTo(rows);
    assertThat(clean.requests()).isEqualTo(requests);
    assertThat(outputTokens(clean)).isEqualTo(outputTokens);
    assertThat(clean.span()).isEqualTo(Optional.ofNullable(spanMs).map(Duration::ofMillis));
    for (byte[] bytes :
        List.of(
            ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(UTF_8),
            ("\uFEFF" + text).getBytes(UTF_16LE),
            ("\n" + text.replace("\n", " \n\n")).getBytes(UTF_8),
            text.strip().getBytes(UTF_8))) {
      assertThat(read(Files.write(folder.resolve("other"), bytes)).sha256())
          .isEqualTo(clean.sha256());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "mooncake-conversation-200.jsonl, 200, PT72S, 2782179, 71379",
    "mooncake-synthetic-150.jsonl, 150, PT44.31S, 2037770, 26387",
    "azure-2023-conv-1000.csv, 1000, PT216.027393S, 1014189, 247262",
    "azure-2023-code-1000.csv, 1000, PT521.588576S, 2122354, 27621"
  })
  void publicTracesGiveTheirKnownAnswers(
      String name, int rows, Duration span, long input, long output) {
    RequestFile file = read(Shared.file("traffic/" + name));

    assertThat(file.rows()).isEqualTo(rows);
    assertThat(file.span()).contains(span);
    assertThat(file.inputTokens()).isEqualTo(input);
    assertThat(outputTokens(file)).isEqualTo(output);
    assertThat(file.departures()).isEmpty();
  }

  @Test
  void aSpreadsheetsSeparatorsAndAzuresLaterTimesReadTheSame() throws IOException {
    String text = Files.readString(FIXTURES.resolve("azure.csv"));
    for (String other :
        List.of(
            text.replace(',', ';') + ";;\n",
            text.replace(',', '\t'),
            text.replace("0000,", "000+00:00,").replace("03.000000", "03"))) {
      assertThat(read(saved(other)).sha256())
          .isEqualTo(read(FIXTURES.resolve("azure.csv")).sha256());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"messages\":null",
        "\"conversations\":null",
        "\"turns\":null",
        "\"body\":null",
        "\"images\":[]",
        "\"image\":\"\""
      })
  void theEmptyColumnsOfAnExportedTableChangeNothing(String column) throws IOException {
    for (String row : List.of("\"prompt\":\"a\"", "\"text\":\"a\"")) {
      String clean = read(saved("{" + row + "}")).sha256();

      assertThat(read(saved("{" + row + "," + column + "}")).sha256()).isEqualTo(clean);
    }
  }

  @Test
  void whatIsLeftOutIsSaid() throws IOException {
    assertThat(read(FIXTURES.resolve("burstgpt.csv")).departures())
        .singleElement()
        .asString()
        .endsWith(
            "1 row is left out, for a request that failed (0 tokens); the first is on line 3.");
    assertThat(read(FIXTURES.resolve("sharegpt.json")).departures().toString())
        .contains("for lack of a user's turn; the first is on line 12.");
    assertThat(read(FIXTURES.resolve("aiperf-multi.jsonl")).departures().toString())
        .contains("without the delay");
    RequestFile unsorted =
        read(saved("Timestamp,ContextTokens,GeneratedTokens\n5,9,9\n7,9,9\n6,9,9"));
    assertThat(unsorted.span()).contains(Duration.ofSeconds(2));
    assertThat(unsorted.departures().toString()).contains("earlier than the row before", "line 4");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"prompt":"Zanzibar"                                       | is not valid JSON
          Zanzibar                                                   | is not valid JSON
          "Zanzibar"                                                 | is no JSON object
          {"question":"Zanzibar"}                                    | has an unknown layout
          {"prompt":["Zanzibar"]}                                    | has no text under prompt
          {"prompt":"Zanzibar","output_tokens":1.5}                  | has a bad output_tokens
          {"prompt":"Zanzibar","max_tokens":4,"n":2}                 | asks for several answers
          {"prompt":"Zanzibar","model":"m","api_base":"http://a.invalid"} | sets api_base
          {"url":"http://a.invalid/v1/completions","body":{"prompt":"Zanzibar"}} | has a url that is no completion route
          {"url":"/v1/embeddings","body":{"input":"Zanzibar"}}       | has a url that is no completion route
          {"messages":[{"role":"user","content":[{"type":"image_url","image_url":{"url":"http://a.invalid"}}]}]} | links to an image
          {"messages":[]}                                            | has no message to answer
          {"messages":[{"content":"Zanzibar"}]}                      | has a message without a role
          {"conversations":[{"from":"Zanzibar","value":"a"}]}        | has a turn from an unknown speaker
          {"text":"Zanzibar","image":"a.png"}                        | names an image
          {"text":"Zanzibar","timestamp":"noon"}                     | has a bad timestamp
          {"input_length":100,"output_length":1,"hash_ids":[1,2]}    | has 2 hash_ids for 100 tokens
          {"input_length":-1,"output_length":1}                      | has a bad input_length
          """)
  void aBadRowIsNamedByItsLineAndNeverQuoted(String row, String cause) throws IOException {
    Path file = saved("{\"prompt\":\"a\"}\n\n" + row + "\n{\"prompt\":\"b\"}\n");

    assertThatThrownBy(() -> read(file))
        .hasMessageStartingWith("Line 3 of " + file + " " + cause)
        .hasMessageNotContaining("Zanzibar")
        .hasNoCause();
  }

  @Test
  void aBadFileGetsItsCause() throws IOException {
    String header = "TIMESTAMP,ContextTokens,GeneratedTokens\n1,2,3\n";
    Map<String, String> causes =
        Map.of(
            " \n",
            "holds no request",
            "[]",
            "holds no request",
            "a,b\n1,2",
            "has an unknown layout",
            header + "2,\"1,200\",3",
            "has \"1,200\" under ContextTokens",
            header + "2,1,200,3",
            "has more values than the header",
            header + "16/11/2023,1,3",
            "has \"16/11/2023\" under TIMESTAMP",
            header + "2,\"1,3",
            "has a misplaced quote",
            "{\"prompt\":\"" + "a".repeat(9 << 20),
            "more than 8 million characters");
    for (Map.Entry<String, String> bad : causes.entrySet()) {
      Path file = saved(bad.getKey());
      assertThatThrownBy(() -> read(file)).hasMessageContaining(bad.getValue());
    }
    Path latin = Files.write(folder.resolve("a"), "{\"prompt\":\"café\"}".getBytes(ISO_8859_1));
    assertThatThrownBy(() -> read(latin)).hasMessageContaining("is not text in UTF-8");
    assertThatThrownBy(() -> read(folder.resolve("b"))).hasMessageContaining("no such file");
    assertThatThrownBy(() -> read(folder)).hasMessageContaining("is no plain file");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Trace of March; all regions | ,",
        "sep=; | ;",
        "ContextTokens and GeneratedTokens, by day | ;"
      })
  void aTitleAboveATracesHeaderChangesNothing(String title, String delimiter) throws IOException {
    Path clean = FIXTURES.resolve("azure.csv");
    Path titled = saved(title + "\n\n" + Files.readString(clean).replace(",", delimiter));

    assertThat(read(titled).sha256()).isEqualTo(read(clean).sha256());
  }

  @Test
  void limitAndScaleShrinkATrace() {
    Path trace = FIXTURES.resolve("mooncake.jsonl");
    RequestFile file = new RequestFile(trace, 2, 0.25, 10);

    assertThat(file.inputTokens()).isEqualTo(275 + 256);
    assertThat(outputTokens(file)).isEqualTo(10 + 5);
    assertThatThrownBy(() -> new RequestFile(trace, 0, 0.001, 10))
        .hasMessageContaining("Give 0.008 or more");
    assertThatThrownBy(() -> new RequestFile(FIXTURES.resolve("chat.jsonl"), 0, 0.5, 10))
        .hasMessageContaining("shrinks only a trace");
  }

  @Test
  void aListOfQuestionsIsOneChat() throws IOException {
    RequestFile file =
        read(saved("{\"question_id\": 81, \"turns\": [\"Name a river.\", \"And another?\"]}"));

    assertThat(List.of(file.rows(), file.requests())).map(Number::intValue).containsExactly(1, 2);
  }

  @Test
  void aTraceInOtherUnitsAndARowOfAMillionObjectsAreNamed() throws IOException {
    Path bailian =
        saved(
            "{\"chat_id\": 2, \"parent_chat_id\": -1, \"timestamp\": 61.1, \"input_length\": 52, \"output_length\": 9}");
    assertThatThrownBy(() -> read(bailian)).hasMessageContaining("Bailian");

    Path crowded = saved("{\"prompt\": \"a\", \"notes\": [" + "{},".repeat(2_600_000) + "{}]}");
    assertThatThrownBy(() -> read(crowded)).hasMessageContaining("more than 500,000");
  }
}
