package dev.tokenband.internal.server.openai;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.core.plan.ImagePlan;
import dev.tokenband.internal.core.plan.OpenAiPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.host.container.Images;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.Words;
import dev.tokenband.internal.support.http.Endpoint;
import dev.tokenband.internal.support.http.Http;
import dev.tokenband.testing.Loopback;
import dev.tokenband.testing.StandIn;
import dev.tokenband.testing.StandIn.Kind;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class OpenAiLauncherTest {
  private static final WorkloadPlan WORKLOAD = ServerHandles.workload(16, false);
  private static final String KEY = "sk-stand-in-secret";

  private final StandIn server = new StandIn(Kind.VLLM);

  @AfterEach
  void stop() {
    server.close();
  }

  private static ServerHandle attach(OpenAiPlan plan, String key) {
    return ServerHandles.start(
        new OpenAiLauncher(
            plan,
            WORKLOAD,
            0,
            Settings.from(Map.of()),
            new Images(Settings.from(Map.of()), Progress.SILENT),
            Progress.SILENT,
            Map.of("KEY", key)));
  }

  private static OpenAiPlan plan(String url, String command, String stopCommand) {
    return new OpenAiPlan(
        url,
        "",
        "",
        "",
        Words.split(command),
        Words.split(stopCommand),
        ImagePlan.NONE,
        List.of(),
        Map.of(),
        Duration.ofSeconds(60));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "/", "/v1", "/v1/", "/v1/chat/completions", "/v1/embeddings", "/v1/rerank"})
  void takesAUrlAsPeoplePasteIt(String ending) {
    ServerHandle handle = ServerHandles.attach(server.url() + ending, WORKLOAD);

    assertThat(handle.server().setup().url()).isEqualTo(server.url());
    assertThat(handle.server().setup().model().name()).isEqualTo(StandIn.MODEL);
    assertThat(ApiAddress.root("https://example.com/v1x/team" + ending)).hasPath("/v1x/team");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                             | ''           | ''   | Give one like http://localhost:8000
          localhost:8000                 | ''           | ''   | Give one like http://localhost:8000
          http://localhost:99999         | ''           | ''   | Give one like http://localhost:8000
          http://me:secret@localhost     | ''           | ''   | name the key's variable in apiKeyEnv
          http://localhost/v1?key=secret | ''           | ''   | name the key's variable in apiKeyEnv
          http://localhost:{port}        | ''           | ''   | but no command
          http://llm_server:8000         | ''           | ''   | has an underscore
          ''                             | serve        | ''   | Put {port} in command
          http://localhost:1             | serve {port} | ''   | Put {port} in command
          """)
  void refusesAPlanThatCannotWork(String url, String command, String stop, String advice) {
    assertThatThrownBy(
            () ->
                new OpenAiLauncher(
                    plan(url, command, stop),
                    WORKLOAD,
                    0,
                    Settings.from(Map.of()),
                    new Images(Settings.from(Map.of()), Progress.SILENT),
                    Progress.SILENT,
                    System.getenv()))
        .hasMessageContaining(advice)
        .hasMessageNotContaining("secret");
  }

  @Test
  void theKeyComesFromTheEnvironmentAndIsNeverQuoted() {
    server.key = KEY;
    OpenAiPlan plan = ServerHandles.plan(server.url(), "", "KEY", 60);

    assertThat(attach(plan, KEY + "\n").server().warnings()).isEmpty();
    assertThatThrownBy(() -> attach(plan, "sk-wrong"))
        .hasMessageContaining("401 (Unauthorized: Bearer ***)");
    assertThatThrownBy(() -> attach(plan, "")).hasMessageContaining("KEY, is not set");
    assertThatThrownBy(() -> attach(ServerHandles.plan(server.url(), "", KEY, 60), KEY))
        .hasMessageContaining("is not set")
        .hasMessageNotContaining(KEY);
    assertThatThrownBy(() -> ServerHandles.attach(server.url(), WORKLOAD))
        .hasMessageContaining("wants an API key");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"object\":\"error\",\"message\"", "\"id\":1,\"error\""})
  void anErrorInsideAStreamIsQuotedBrieflyAndWithoutAnEscapedKey(String opening) {
    InferenceClient client =
        attach(ServerHandles.plan(server.url(), "", "KEY", 60), "sk-very/secret").client();
    Request request = new Request(client.prompt(64, 0), 16, false);
    server.fault =
        call -> {
          call.beginStream();
          call.event("{" + opening + ":\"bad key sk-very\\/secret " + "x".repeat(9999) + "\"}");
        };

    assertThatThrownBy(() -> client.generate(request, StreamObserver.NONE))
        .message()
        .contains("error under status 200 (bad key *** x")
        .hasSizeLessThan(1000);
  }

  @Test
  void anUnknownOrAmbiguousModelIsNamedWithTheChoices() {
    assertThatThrownBy(() -> attach(ServerHandles.plan(server.url(), "qwen", "", 60), ""))
        .hasMessageContaining("no model \"qwen\". Set model to one that it lists: stand-in.");
    try (Loopback two =
        new Loopback(
            call -> call.reply(200, "{\"data\":[{\"id\":\"a:latest\"},{\"id\":\"b\"}]}"))) {
      assertThatThrownBy(() -> ServerHandles.attach(two.url(), WORKLOAD))
          .hasMessageContaining("a:latest, b");
      assertThat(
              ServedModel.find(new Http(new Endpoint(URI.create(two.url()), null, "")), "a").name())
          .isEqualTo("a:latest");
    }
  }

  @Test
  void aWebPageOrAWrongPathIsNamed() {
    assertThatThrownBy(() -> attach(ServerHandles.plan(server.url() + "/api", "m", "", 60), ""))
        .hasMessageContaining("/api/v1/completions answered 404");
    try (Loopback page = new Loopback(call -> call.reply(200, "<html>Sign in</html>"))) {
      assertThatThrownBy(() -> ServerHandles.attach(page.url(), WORKLOAD))
          .hasMessageContaining("HTML page");
    }
  }

  @Test
  void aRedirectedCompletionTakesNoKeyAlong() {
    try (StandIn other = new StandIn(Kind.VLLM)) {
      server.fault =
          call ->
              call.raw(
                  "HTTP/1.1 307 Moved\r\nLocation: " + other.url() + "/v1/completions\r\n\r\n");

      assertThatThrownBy(() -> attach(ServerHandles.plan(server.url(), "", "KEY", 60), KEY))
          .hasMessageContaining("Redirects are not followed");
      assertThat(other.requests()).isZero();
    }
  }

  @Test
  void aServerWithoutUsageIsRefused() {
    server.fault =
        call -> {
          call.beginStream();
          call.event("{\"choices\":[{\"text\":\"a\",\"finish_reason\":\"length\"}]}");
          call.endStream();
        };

    assertThatThrownBy(() -> ServerHandles.attach(server.url(), WORKLOAD))
        .hasMessageContaining("reports no usage");
  }

  @Test
  void aStalledStreamEnds() {
    InferenceClient client = attach(ServerHandles.plan(server.url(), "", "", 2), "").client();
    server.fault =
        call -> {
          call.beginStream();
          call.event("{\"choices\":[{\"text\":\"a\"}]}");
          call.hang();
        };

    assertThatThrownBy(
            () ->
                client.generate(new Request(client.prompt(64, 0), 16, false), StreamObserver.NONE))
        .hasMessageContaining("stalled: nothing useful arrived for 2 s");
  }

  @Test
  void aCommandIsNotStartedWhereAnotherServerAnswers() {
    OpenAiLauncher servers =
        new OpenAiLauncher(
            plan(server.url(), "serve", ""),
            WORKLOAD,
            0,
            Settings.from(Map.of()),
            new Images(Settings.from(Map.of()), Progress.SILENT),
            Progress.SILENT,
            System.getenv());

    assertThatThrownBy(() -> ServerHandles.start(servers))
        .hasMessageContaining("Something already answers");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aCommandThatExitsIsNamedWithItsLogAndWithoutItsKey(@TempDir Path folder) {
    OpenAiLauncher servers =
        new OpenAiLauncher(
            plan("", "sh -c 'echo error: no GPU for $2; exit 3' {port} --api-key " + KEY, ""),
            WORKLOAD,
            0,
            Settings.from(Map.of()),
            new Images(Settings.from(Map.of()), Progress.SILENT),
            Progress.SILENT,
            System.getenv());

    assertThatThrownBy(() -> servers.start(FencePlan.NONE, folder.resolve("log"), process -> {}))
        .hasMessageContainingAll("exited with code 3 before it was ready", "no GPU for ***");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aCommandThatDetachesIsToldToStayInTheForeground(@TempDir Path folder) {
    OpenAiLauncher servers =
        new OpenAiLauncher(
            plan("", "true {port}", ""),
            WORKLOAD,
            0,
            Settings.from(Map.of()),
            new Images(Settings.from(Map.of()), Progress.SILENT),
            Progress.SILENT,
            System.getenv());

    assertThatThrownBy(() -> servers.start(FencePlan.NONE, folder.resolve("log"), process -> {}))
        .hasMessageContainingAll("exited with code 0", "stay in the foreground");
  }
}
