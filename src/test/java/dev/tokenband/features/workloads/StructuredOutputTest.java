package dev.tokenband.features.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.ExpectFasterThan;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.ExpectSameAnswers;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.OpenAiServer;
import dev.tokenband.Workload;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.openai.ServerHandles;
import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Schemas and tools on a real server. */
@NeedsServer
class StructuredOutputTest {
  private static final String MODEL = "synthetic:dense,width=64,layers=1";
  private static final String SHORT_SCHEMA = "{\"json_schema\": {\"type\": \"boolean\"}}";
  private static final String TOOLS =
      "\"tools\": [{\"type\": \"function\", \"function\": {\"name\": \"f\", \"parameters\": {}}}]";

  @TempDir Path output;

  @LlamaServer(model = MODEL, args = "-t 1 ${flag:--metrics} ${value:--metrics}")
  @Context(256)
  @Workload(tokens = 64, repeats = 1, request = "${request}")
  static class Suite {
    @Test
    @ExpectBand(metric = Metric.TTFT_MS, max = 1e6)
    void launched() {}

    @Test
    @OpenAiServer(url = "${url}")
    @ExpectBand(metric = Metric.TTFT_MS, max = 1e6)
    void attached() {}

    @Test
    @Context(16)
    @Workload(tokens = 200, request = "${request}")
    @ExpectNoSlowerThan(request = "${reference}", metrics = Metric.LATENCY_MS, detect = 0.5)
    void kinds() {}

    @Test
    @LlamaServer(model = MODEL, args = "-t 1 -r e")
    @Context(16)
    @Workload(tokens = 200, naturalStop = true)
    @ExpectFasterThan(args = "-t 1", metrics = Metric.LATENCY_MS, by = 0.1)
    @ExpectSameAnswers(maxDivergence = Double.POSITIVE_INFINITY)
    void cutShort() {}
  }

  private Gate gate(String request) {
    return new Gate(Suite.class, output).set("request", request);
  }

  private static String lastAnswer(Gate.Result result) throws IOException {
    List<String> rows = result.file("inner-rows.jsonl").lines().toList();
    return Json.parse(rows.get(rows.size() - 1)).get("text").asText().strip();
  }

  @Test
  void aSchemaThatEndsEarlyTakesEffect() throws IOException {
    assertThat(lastAnswer(gate(SHORT_SCHEMA).run("launched").passed())).isIn("true", "false");
  }

  @Test
  void aServerThatCutsItsAnswersShortIsNotFaster() {
    assertThat(gate("").run("cutShort").error())
        .startsWith("VOID latency at 16: ")
        .contains("did not do the same work");
  }

  @Test
  void anAttachedServerSurvivesSuchASchema() throws IOException {
    List<String> command =
        List.of(
            RealServer.binary().executable().toString(),
            "-m",
            RealServer.model(MODEL).toString(),
            "-t",
            "1",
            "-c",
            "1024",
            "--port",
            "{port}");
    try (ServerHandle server = ServerHandles.launch(command, output.resolve("attached.log"))) {
      Gate.Result result =
          gate(SHORT_SCHEMA).set("url", server.server().endpoint()).run("attached");

      assertThat(lastAnswer(result.passed())).isIn("true", "false");
    }
  }

  @Test
  void aResponseFormatTakesTheRouteThatHonoursIt() throws IOException {
    String format =
        "{\"response_format\": {\"type\": \"json_schema\", \"json_schema\": {\"schema\": {\"type\": \"boolean\"}}}}";

    assertThat(lastAnswer(gate(format).set("flag", "--no-jinja").run("launched").passed()))
        .isIn("true", "false");
  }

  @Test
  void ignoreEosBesideASchemaIsRefused() {
    assertThat(gate("{\"ignore_eos\": true, \"json_schema\": {}}").run("launched").error())
        .contains("sets ignore_eos beside tools, a schema or a grammar");
  }

  @Test
  void toolsMustReachTheModel() throws IOException {
    assertThat(gate("{" + TOOLS + ", \"tool_choice\": \"required\"}").run("launched").error())
        .contains("VOID", "tool_choice demands a tool call, but the answer has none");
    assertThat(gate("{" + TOOLS + "}").run("launched").error())
        .contains("VOID", "the tools add nothing to the prompt");

    Path template =
        Files.writeString(
            output.resolve("tools.jinja"),
            "{% for tool in tools or [] %}{{ tool | tojson }}{% endfor %}"
                + "{% for m in messages %}{{ m.role }}: {{ m.content }}\n{% endfor %}assistant:");
    gate("{" + TOOLS + "}")
        .set("flag", "--chat-template-file")
        .set("value", template)
        .run("launched")
        .passed();
  }

  @Test
  void oneKindOfRequestIsComparedWithAnother() {
    String brief = "{\"grammar\": \"root ::= \\\" the the the\\\"\"}";

    assertThat(gate("{}").set("reference", brief).run("kinds").failure())
        .startsWith("REGRESSION latency at 16: ")
        .contains("slower than other request fields");
    gate(brief).set("reference", "{}").run("kinds").passed();
  }
}
