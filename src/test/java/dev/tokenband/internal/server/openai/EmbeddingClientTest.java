package dev.tokenband.internal.server.openai;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.core.plan.EmbeddingPlan;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.client.Verification;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.http.Endpoint;
import dev.tokenband.internal.support.http.Http;
import dev.tokenband.testing.Loopback;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A stand-in server that saves work in ways that would make it look fast. */
class EmbeddingClientTest {
  private static final int BATCH = 3;

  /** Spoils the replies to whole batches only, so that the probes succeed. */
  private static Verification answeredWith(Consumer<ObjectNode> fault) {
    return verified(call -> answer(call, fault), false);
  }

  private static Verification verified(Loopback.Handler handler, boolean rerank) {
    try (Loopback server = new Loopback(handler)) {
      Http http = new Http(new Endpoint(URI.create(server.url()), null, ""));
      EmbeddingClient client =
          new EmbeddingClient(
              http,
              ServedModel.find(http, ""),
              Duration.ofMinutes(1),
              WorkloadPlan.DEFAULT.withEmbeddings(new EmbeddingPlan(BATCH, rerank)),
              0);
      Request request = new Request(client.prompt(100, 0), 0, false);
      return client.verify(request, client.generate(request, StreamObserver.NONE));
    }
  }

  private static void answer(Loopback.Call call, Consumer<ObjectNode> fault) throws IOException {
    if (!call.path().equals("/v1/embeddings")) {
      call.reply(call.path().equals("/v1/models") ? 200 : 404, "{\"data\": [{\"id\": \"m\"}]}");
      return;
    }
    ObjectNode reply = Json.object().put("model", "m");
    JsonNode inputs = call.json().path("input");
    int words = 0;
    for (int i = 0; i < inputs.size(); i++) {
      words += inputs.get(i).asText().split(" ", -1).length;
      reply.withArray("data").addObject().put("index", i).putArray("embedding").add(0.6).add(0.8);
    }
    reply.putObject("usage").put("prompt_tokens", words);
    if (inputs.size() == BATCH) {
      fault.accept(reply);
    }
    call.reply(200, reply.toString());
  }

  @Test
  void anHonestReplyIsVerified() {
    assertThat(answeredWith(reply -> {}).doubt()).isEmpty();
    assertThat(
            answeredWith(reply -> reply.withObject("/data/2").put("embedding", base64(0, 1)))
                .doubt())
        .isEmpty();
  }

  private static String base64(float... vector) {
    ByteBuffer bytes = ByteBuffer.allocate(4 * vector.length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asFloatBuffer().put(vector);
    return Base64.getEncoder().encodeToString(bytes.array());
  }

  @Test
  void truncatedInputsAndAnotherModelAreWithheld() {
    assertThat(
            answeredWith(reply -> reply.putObject("usage").put("prompt_tokens", 150))
                .identityDoubt())
        .startsWith("the server counted 150 of the 300 input tokens");
    assertThat(answeredWith(reply -> reply.put("model", "tiny")).identityDoubt())
        .isEqualTo("the model tiny answered in place of m");
  }

  @Test
  void aMissingOrEmptyResultIsAnError() {
    List<Consumer<ObjectNode>> faults =
        List.of(
            reply -> reply.withArray("data").remove(2),
            reply -> reply.withObject("/data/2").put("index", 0),
            reply -> reply.withObject("/data/2").putArray("embedding").add(0).add(0),
            reply -> reply.withObject("/data/2").putArray("embedding").add(1).addNull(),
            reply -> reply.withObject("/data/2").put("embedding", "AAAAAA=="),
            reply -> reply.withObject("/data/2").put("embedding", base64(1, Float.NaN)),
            reply -> reply.withObject("/data/2").put("embedding", "out of memory"));
    for (Consumer<ObjectNode> fault : faults) {
      assertThatThrownBy(() -> answeredWith(fault))
          .hasMessageStartingWith("/v1/embeddings gave a usable vector for 2 of 3 inputs.");
    }
    assertThatThrownBy(() -> answeredWith(reply -> reply.remove("usage")))
        .hasMessageContaining("reported no token usage");
  }

  @Test
  void aRerankerMayAnswerWithABareList() {
    assertThat(verified(EmbeddingClientTest::rankAsSglangDoes, true).doubt()).isEmpty();
  }

  private static void rankAsSglangDoes(Loopback.Call call) throws IOException {
    if (!call.path().equals("/v1/rerank")) {
      answer(call, reply -> {});
      return;
    }
    JsonNode documents = call.json().path("documents");
    int query = call.json().path("query").asText().split(" ", -1).length;
    call.reply(
        200,
        Json.line(
            IntStream.range(0, documents.size())
                .mapToObj(
                    i ->
                        Map.of(
                            "index",
                            i,
                            "score",
                            0.5,
                            "meta_info",
                            Map.of(
                                "prompt_tokens",
                                query + documents.get(i).asText().split(" ", -1).length)))
                .toList()));
  }
}
