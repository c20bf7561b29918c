package dev.tokenband.internal.results.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.Placement;
import dev.tokenband.internal.core.result.ServerFacts;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The receipt of a fenced llama-server run by another harness, one row for each run. */
final class FencedReceiptReader {
  private static final Pattern RATE =
      Pattern.compile("(\\d{1,9}(?:\\.\\d+)?)(?: ?(?:tok/s|t/s)\\b.*)?");
  private static final Pattern VERIFIED = Pattern.compile("(\\d+)/(\\d+)");

  private FencedReceiptReader() {}

  static boolean recognises(SourceRecord receipt) {
    return receipt.hasAny("runs")
        && receipt.hasAny("row_id", "build_arch", "draft_head", "fences_held", "end_status");
  }

  static ParsedFile read(List<SourceRecord> receipts) {
    SourceRecord receipt = BadFile.requireOne(receipts);
    ParsedFile parsed = new ParsedFile(FileKind.FENCED_RECEIPT);
    parsed.label = receipt.text("label");
    parsed.facts = facts(receipt);
    receipt.list("fences_held").forEach(fence -> parsed.fencesHeld.add(fence.asText()));
    receipt.children("runs").forEach(run -> parsed.add(entry(receipt, run)));
    checkEnding(receipt, parsed);
    for (String proof : List.of("build_arch", "draft_head")) {
      if ("false".equals(receipt.child(proof).text("ok"))) {
        parsed.distrust(proof + " was not as expected: " + receipt.child(proof).text("verdict"));
      }
    }
    return parsed;
  }

  private static ParsedRow entry(SourceRecord receipt, SourceRecord run) {
    ParsedRow entry =
        new ParsedRow(
            Objects.requireNonNullElse(run.text("ctx"), "run"), run.count("prompt_tokens"), 1);
    entry.set("server", receipt.text("kind"));
    entry.set("placement", receipt.text("placement"));
    String decode = Objects.requireNonNullElse(run.text("decode"), "it has no rate");
    Matcher rate = RATE.matcher(decode);
    boolean withheld = decode.toLowerCase(Locale.ROOT).startsWith("withheld");
    if (!withheld) {
      entry.putSingleStream(
          rate.matches() ? Double.valueOf(rate.group(1)) : run.figure("decode_tok_s"), 0);
    }
    if (entry.figures.isEmpty()) {
      entry.rejectAll(decode);
    }
    for (String check : List.of("status", "identity")) {
      String result = run.text(check);
      if (result != null && !result.equalsIgnoreCase("ok")) {
        entry.rejectAll("its " + check + " is " + result);
      }
    }
    return entry;
  }

  private static void checkEnding(SourceRecord receipt, ParsedFile parsed) {
    String phase = receipt.text("last_phase");
    if (phase != null && !phase.equals("done")) {
      parsed.distrust("The run stopped in phase " + phase + ".");
    }
    String exitCode = receipt.text("inner_rc");
    if (exitCode != null && !exitCode.equals("0")) {
      parsed.distrust("The run ended with exit code " + exitCode + ".");
    }
    Integer runs = receipt.child("end_status").count("runs");
    if (runs != null && runs != parsed.entries.size()) {
      parsed.distrust(
          "end_status counts %s runs, but the file has %s.".formatted(runs, parsed.entries.size()));
    }
    Matcher identity = VERIFIED.matcher(String.valueOf(receipt.text("identity")));
    if (identity.matches() && !identity.group(1).equals(identity.group(2))) {
      parsed.distrust("Identity held for only " + identity.group() + " runs.");
    }
  }

  private static ServerFacts facts(SourceRecord receipt) {
    SourceRecord arch = receipt.child("build_arch");
    SourceRecord draft = receipt.child("draft_head");
    List<Integer> archs =
        Pattern.compile("\\b\\d{2,4}\\b")
            .matcher(String.valueOf(arch.text("read")))
            .results()
            .map(number -> Integer.valueOf(number.group()))
            .toList();
    List<String> loaded = lines(draft, "head_proof_lines");
    List<String> refused = lines(draft, "fork_proof_lines");
    // The mode key says what was asked for. Only the quoted log lines show what happened.
    boolean provesRefusal = !refused.isEmpty() && lines(draft, "head_sign_lines").isEmpty();
    String draftState = !loaded.isEmpty() ? "loaded" : provesRefusal ? "refused" : "unknown";
    String placement = String.valueOf(receipt.text("placement"));
    Map<String, List<String>> proof = new LinkedHashMap<>();
    proof.put("arch", Stream.ofNullable(arch.text("verdict")).toList());
    proof.put("draft", loaded.isEmpty() ? refused : loaded);
    proof.put("placement", Stream.ofNullable(receipt.text("placement")).toList());
    return new ServerFacts(
        null,
        archs.isEmpty() ? null : "CUDA",
        archs.isEmpty() ? null : archs,
        null,
        null,
        null,
        Arrays.stream(Placement.values())
            .filter(one -> placement.toUpperCase(Locale.ROOT).startsWith(one.name()))
            .findFirst()
            .orElse(null),
        null,
        null,
        draftState,
        null,
        null,
        null,
        null,
        null,
        null,
        arch.isTrue("at_ready") || draft.isTrue("at_ready"),
        null,
        List.of(),
        proof,
        null);
  }

  private static List<String> lines(SourceRecord draft, String key) {
    return draft.list(key).valueStream().map(JsonNode::asText).toList();
  }
}
