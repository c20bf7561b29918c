package dev.tokenband.internal.results.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.support.Json;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A receipt as a local-ai-registry/v1 speed sweep, in the bare form that lies on disk. */
public final class RegistryRecord {
  public static final String FILE_NAME = "registry-sweep.json";
  public static final String SCHEMA = "local-ai-registry/v1";

  private final TestReceipt receipt;
  private final ObjectNode metrics = Json.object();
  private final ObjectNode facts = Json.object();

  private RegistryRecord(TestReceipt receipt) {
    this.receipt = receipt;
  }

  /** Valid against the registry's schema, also where the test measured nothing. */
  public static ObjectNode of(TestReceipt receipt) {
    return new RegistryRecord(receipt).build();
  }

  private ObjectNode build() {
    List<ObjectNode> rows = RegistryRecordRows.of(receipt);
    summarize(rows);
    ObjectNode record = Json.object();
    record.put("schema_version", SCHEMA);
    record.put("id", receipt.label() + "-sweep");
    record.put("recipe_id", receipt.label());
    record.put("measured_at", receipt.started());
    record.putNull("accepted_at");
    record.set("source", source().setAll(setup()));
    record.set("metrics", metrics);
    record.putArray("rows").addAll(rows);
    record.set("provenance", provenance());
    record.set("facts", facts);
    return record;
  }

  private void summarize(List<ObjectNode> rows) {
    List<ObjectNode> sound = rows.stream().filter(row -> !row.has("withheld")).toList();
    metrics.put("concurrency", largest(rows, "concurrency").map(JsonNode::asInt).orElse(null));
    metrics.put(
        "decode_mode", receipt.loads().isEmpty() ? "single-request" : "sustained-matched-window");
    metrics.put("point_count", rows.size());
    metrics.put(
        "max_context_tokens", largest(rows, "context_tokens").map(JsonNode::asInt).orElse(null));
    metrics.put("latest_point_at", receipt.written());
    state(
        "inference_engine_version",
        engineVersion().map(TextNode::valueOf),
        "stated-by-the-server",
        "the-server-did-not-state-its-version");
    state(
        "peak_generation_tps",
        largest(sound, "decode_tok_s"),
        "tokens-of-all-streams-divided-by-their-time-at-the-client",
        "no-decode-rate-was-verified");
    state(
        "peak_prompt_tps",
        largest(sound, "prefill_tok_s"),
        "prompt-tokens-divided-by-time-to-first-token",
        "no-prefill-rate-was-verified");
    state(
        "peak_memory_bytes",
        largest(rows, "peak_vram_gb")
            .map(gib -> TextNode.valueOf(Long.toString(Math.round(gib.asDouble() * (1L << 30))))),
        "maximum-sampled-memory-summed-over-gpus",
        "no-gpu-sensor-reached-the-server");
  }

  private void state(String key, Optional<JsonNode> value, String ifKnown, String ifUnknown) {
    metrics.set(key, value.orElse(NullNode.getInstance()));
    facts
        .putObject("metrics." + key)
        .put("state", value.isPresent() ? "known" : "unknown")
        .put("reason", value.isPresent() ? ifKnown : ifUnknown)
        .set("provenance", provenance());
  }

  private static Optional<JsonNode> largest(List<ObjectNode> rows, String key) {
    return rows.stream()
        .map(row -> row.path(key))
        .filter(JsonNode::isNumber)
        .max(Comparator.comparingDouble(JsonNode::asDouble));
  }

  private Optional<String> engineVersion() {
    Optional<Setup> setup = Optional.ofNullable(receipt.setup());
    return setup
        .map(Setup::build)
        // A packaged build may call itself build 1, so its release says more.
        .map(build -> build.release() != null ? build.release() : build.version())
        .or(() -> setup.map(Setup::facts).map(ServerFacts::build).map(String::valueOf));
  }

  /** The schema wants a URI. A path would not travel, and a server's address may be private. */
  private ObjectNode source() {
    ObjectNode source = Json.object();
    source.put("kind", "tokenband-test");
    source.put("url", "urn:tokenband:receipt:" + URLEncoder.encode(receipt.rowId(), UTF_8));
    source.putArray("paths").add(TestReceipt.FILE_NAME);
    source.put("captured_at", receipt.written());
    return source;
  }

  private ObjectNode setup() {
    ObjectNode keys = Json.object();
    keys.put("test", receipt.test());
    keys.put("machine", receipt.machine().kind());
    Setup setup = receipt.setup();
    if (setup != null) {
      keys.put("model", setup.model().name());
      setup.checks().forEach(keys.putArray("checks")::add);
    }
    return keys;
  }

  private ObjectNode provenance() {
    ObjectNode provenance = Json.object();
    provenance.put("captured_at", receipt.written());
    provenance.putArray("sources").add(source());
    return provenance;
  }
}
