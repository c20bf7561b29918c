package dev.tokenband.internal.server.log;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.support.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Holds each log of a folder against the facts in its expected.json. */
final class ExpectedFacts {
  private ExpectedFacts() {}

  static Stream<DynamicTest> tests(Path folder) throws IOException {
    JsonNode logs = Json.MAPPER.readTree(folder.resolve("expected.json").toFile());
    assertThat(logs).isNotEmpty();
    return logs.properties().stream()
        .filter(log -> log.getValue().has("facts"))
        .map(
            log ->
                DynamicTest.dynamicTest(
                    log.getKey(),
                    () -> check(folder.resolve(log.getKey()), log.getValue().get("facts"))));
  }

  private static void check(Path log, JsonNode expected) {
    JsonNode read = Json.MAPPER.valueToTree(LogReader.read(log));
    for (Map.Entry<String, JsonNode> fact : expected.properties()) {
      JsonNode found = read.get(fact.getKey());
      if (fact.getKey().equals("failure")) {
        // The wording of a failure is free.
        assertThat(found.isNull()).as("no failure in %s", read).isEqualTo(fact.getValue().isNull());
      } else if (fact.getKey().equals("ready")
          && !fact.getValue().asBoolean()
          && read.get("failure").isNull()) {
        // Public labels say false of a log that only ends too soon.
        assertThat(found.isNull()).as("ready is unknown in %s", log.getFileName()).isTrue();
      } else {
        assertThat(found)
            .as("%s of %s", fact.getKey(), log.getFileName())
            .isEqualTo(fact.getValue());
      }
    }
  }
}
