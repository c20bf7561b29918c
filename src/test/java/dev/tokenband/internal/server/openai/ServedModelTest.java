package dev.tokenband.internal.server.openai;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.internal.support.http.Endpoint;
import dev.tokenband.internal.support.http.Http;
import dev.tokenband.testing.Loopback;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServedModelTest {
  /** A stand-in that lists its model under a base of its own, and has no completion route. */
  private static Loopback listing(String owner) {
    return new Loopback(
        call ->
            call.reply(
                call.path().equals("/api/v4/models") ? 200 : 404,
                "{\"data\": [{\"id\": \"m\", \"owned_by\": \"" + owner + "\"}]}"));
  }

  @ParameterizedTest
  @CsvSource({"vllm, VLLM", "vllm-frontend-rs, VLLM", "local, OTHER"})
  void findsTheModelUnderAnotherBase(String owner, Dialect dialect) {
    try (Loopback server = listing(owner)) {
      Http http =
          new Http(
              new Endpoint(ApiAddress.root(server.url() + "/api/v4/chat/completions"), null, ""));

      assertThat(ServedModel.find(http, ""))
          .isEqualTo(new ServedModel("m", dialect, true, "", false));
    }
  }

  @Test
  void aMissingCompletionRouteNamesTheChatRoute() {
    try (Loopback server = listing("local")) {
      assertThatThrownBy(
              () ->
                  ServerHandles.attach(server.url() + "/api/v4", ServerHandles.workload(8, false)))
          .hasMessageContaining("but /completions answered 404")
          .hasMessageContaining("chat = true");
    }
  }
}
