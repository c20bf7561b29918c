package dev.tokenband.internal.run.checkup;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.measure.metric.RequestRecord;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.launch.ServerHandle;
import java.util.Optional;

/** Servers ignore fields that they do not know, and would then look fast at work that they skip. */
final class FeatureProof {
  /** Ollama writes a mark of a few tokens where its model cannot see. */
  private static final int FEWEST_IMAGE_TOKENS = 16;

  private FeatureProof() {}

  /** Why that part need not even be tried. */
  static Optional<String> absence(CheckupPart part, ServerHandle server) {
    return switch (part) {
      case ADAPTER ->
          unless(
              server.publicClient().capacity().adapter() != null,
              "the server lists no LoRA adapter");
      case DRAFTS ->
          unless(
              !Boolean.FALSE.equals(server.server().setup().speculates()),
              "the server does not draft tokens");
      default -> Optional.empty();
    };
  }

  /** Why an answered request shows nothing about its part. It may send an untimed request. */
  static Optional<String> doubt(CheckupPart part, RequestRecord answered, InferenceClient client) {

    return switch (part) {
      case STRUCTURED ->
          unless(
              answered.response().text().strip().startsWith("["),
              "the answer does not follow the schema");
      case OPTIONS ->
          unless(answered.response().reply().hasProbabilities(), "the answer has no probabilities");
      case IMAGE ->
          unless(
              promptTokens(answered.response())
                  >= FEWEST_IMAGE_TOKENS
                      + promptTokens(
                          client.generate(
                              ImageQuestion.withoutItsImage(answered.request()),
                              StreamObserver.NONE)),
              "the image does not reach the model");
      default -> Optional.empty();
    };
  }

  private static int promptTokens(Response response) {
    return requireNonNullElse(response.report().promptTokens(), 0);
  }

  private static Optional<String> unless(boolean proved, String doubt) {
    return proved ? Optional.empty() : Optional.of(doubt);
  }
}
