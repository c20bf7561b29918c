package dev.tokenband.internal.server.openai;

import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.ServerReport;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What can be proved of requests whose lengths are not ours to fix: those with a natural stop, and
 * those that leave the cache as deployed. Each method returns its doubt, or null.
 */
final class TrafficChecks {
  private static final double LEAST_SHARE_OF_ESTIMATE = 0.7;
  private static final Set<String> FINISHED = Set.of("stop", "tool_calls", "function_call");

  private TrafficChecks() {}

  /** The server cut nothing from a prompt whose length we can only estimate. */
  static @Nullable String wholePrompt(Request request, ServerReport report) {
    Integer seen = report.promptTokens();
    if (seen == null) {
      return "the server did not say how long the prompt was";
    }
    if (request.followUp() && seen <= request.seenTokens()) {
      return "the chat grew, but the server saw %s prompt tokens after %s, so it drops messages; raise its context size"
          .formatted(seen, request.seenTokens());
    }
    int estimate = request.prompt().tokens();
    return seen >= (int) (LEAST_SHARE_OF_ESTIMATE * estimate)
        ? null
        : "the server saw %s prompt tokens of about %s, so it truncates prompts; raise its context size"
            .formatted(seen, estimate);
  }

  /** The request with the length that the model chose, where it was free to end its answer. */
  static Request asAnswered(Request request, ServerReport report) {
    Integer produced = report.outputTokens();
    return request.naturalStop()
            && finished(report)
            && produced != null
            && produced < request.tokens()
        ? request.withTokens(produced)
        : request;
  }

  /** Whether the model ended the answer, and no limit did. */
  static boolean finished(ServerReport report) {
    return FINISHED.contains(String.valueOf(report.stopReason()));
  }
}
