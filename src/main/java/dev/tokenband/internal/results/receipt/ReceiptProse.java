package dev.tokenband.internal.results.receipt;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.Fence;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Release 0.1.0 stored some facts only as text. This adds their keys as its receipts are opened.
 */
public final class ReceiptProse {
  private static final Pattern RELEASE = Pattern.compile("release (\\S+)");
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");

  private ReceiptProse() {}

  /** A receipt of a later release, known by its {@code invocation} key, stays as it is. */
  public static void upgrade(JsonNode stored) {
    if (!(stored instanceof ObjectNode receipt) || receipt.has("invocation")) {
      return;
    }
    receipt.put(
        "invocation", invocation(receipt.path("row_id").asText(), receipt.path("test").asText()));
    receipt.path("verdicts").forEach(ReceiptProse::addFence);
    addRelease(receipt.at("/setup/build"));
    addRelease(receipt.at("/comparison/reference/build"));
  }

  /** A row id is the words of the test's name without its package, followed by these numbers. */
  private static String invocation(String rowId, String test) {
    long ownWords =
        WORD.matcher(test.substring(test.lastIndexOf('.', test.indexOf('#')) + 1))
            .results()
            .count();
    return WORD.matcher(rowId)
        .results()
        .skip(ownWords)
        .map(MatchResult::group)
        .collect(joining("-"));
  }

  private static void addFence(JsonNode stored) {
    for (Fence fence : Fence.values()) {
      if (stored instanceof ObjectNode verdict
          && verdict.path("subject").asText().equals("fence " + fence)) {
        verdict.put("fence", fence.name());
      }
    }
  }

  private static void addRelease(JsonNode stored) {
    Matcher release = RELEASE.matcher(stored.path("origin").asText());
    if (stored instanceof ObjectNode build && release.lookingAt()) {
      build.put("release", release.group(1));
    }
  }
}
