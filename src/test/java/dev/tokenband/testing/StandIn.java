package dev.tokenband.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.support.Json;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A loopback server that speaks like vLLM, SGLang or Ollama, as their documentation and source
 * describe them, at a known pace. A token is a word. Its settings may change while it runs.
 */
public final class StandIn implements AutoCloseable {
  /** Whose behaviour it imitates. */
  public enum Kind {
    /** Running usage only with include_usage; ids, a tokenizer, a salted cache, a queue gauge. */
    VLLM,
    /** Running usage; a tokenizer; thoughts under reasoning_content; events without choices. */
    SGLANG,
    /** Usage at the end and zeros before it; no tokenizer; it ignores ignore_eos. */
    OLLAMA,
    /** Like Ollama, but it refuses every field that OpenAI's API lacks. */
    STRICT
  }

  public static final String MODEL = "stand-in";
  public static final int TEMPLATE_TOKENS = 9;
  private static final Set<String> STANDARD_FIELDS =
      Set.of(
          "model", "prompt", "messages", "max_tokens", "temperature", "stream", "stream_options");

  public volatile double tokensPerSecond = 1000;
  public volatile int prefillMillis;
  public volatile int tokensPerChunk = 1;
  public volatile int reasoningTokens;
  public volatile int contextSize = Integer.MAX_VALUE;
  public volatile int endOfTextAt = Integer.MAX_VALUE;

  /** The share of the reported tokens that it really produces. */
  public volatile double honesty = 1;

  /** How many events a proxy in front of it collects before it passes them on. */
  public volatile int bufferedEvents = 1;

  /** Whether its cache reports a hit whatever the prompt. */
  public volatile boolean alwaysCached;

  /** From which completion on it answers 500. */
  public volatile int failsFrom = Integer.MAX_VALUE;

  /** What it answers the next chats with, in place of 200. */
  public final Queue<Integer> chatStatuses = new ConcurrentLinkedQueue<>();

  public volatile int reportedQueue;
  public volatile String key = "";
  public volatile String answeringModel = MODEL;

  /** The name of a LoRA adapter that it lists as vLLM does, or null. */
  public volatile String adapter;

  public volatile Semaphore slots = new Semaphore(Integer.MAX_VALUE);

  /** Answers completions in its place, while it is set. */
  public volatile Loopback.Handler fault;

  public volatile JsonNode lastRequest;

  final Kind kind;
  private final Loopback server;
  private final Map<String, String> cache = Collections.synchronizedMap(new HashMap<>());
  private final AtomicInteger completions = new AtomicInteger();
  private final AtomicInteger cacheHits = new AtomicInteger();

  public StandIn(Kind kind) {
    this(kind, javax.net.ServerSocketFactory.getDefault());
  }

  public StandIn(Kind kind, javax.net.ServerSocketFactory sockets) {
    this.kind = kind;
    server = new Loopback(sockets, this::answer);
  }

  public String url() {
    return server.url();
  }

  public int requests() {
    return server.requests();
  }

  /** How many requests found their first word in the cache, salted or not. */
  public int cacheHits() {
    return cacheHits.get();
  }

  private boolean isEngine() {
    return kind == Kind.VLLM || kind == Kind.SGLANG;
  }

  private void answer(Loopback.Call call) throws IOException, InterruptedException {
    if (!key.isEmpty() && !call.header("Authorization").equals("Bearer " + key)) {
      call.reply(401, Json.line(Map.of("error", "Unauthorized: " + call.header("Authorization"))));
    } else if (call.path().equals("/v1/models")) {
      String owner = isEngine() ? kind.name().toLowerCase(Locale.ROOT) : "library";
      ObjectNode list = Json.object();
      list.withArray("data").addObject().put("id", MODEL).put("owned_by", owner);
      if (adapter != null) {
        list.withArray("data").addObject().put("id", adapter).put("parent", MODEL);
      }
      call.reply(200, Json.line(list));
    } else if (call.path().equals("/tokenize") && isEngine()) {
      int count =
          words(call.json().path("prompt").asText())
              + (call.json().path("add_special_tokens").asBoolean(true) ? 1 : 0);
      call.reply(200, Json.line(Map.of("count", count, "tokens", new int[count])));
    } else if (call.path().equals("/metrics") && isEngine()) {
      String gauge = kind == Kind.VLLM ? "vllm:num_requests_waiting" : "sglang:num_queue_reqs";
      call.reply(
          200, "# TYPE " + gauge + " gauge\n" + gauge + "{engine=\"0\"} " + reportedQueue + ".0\n");
    } else if (call.path().matches("/v1(/chat)?/completions")) {
      complete(call);
    } else {
      call.reply(404, "{\"detail\":\"Not Found\"}");
    }
  }

  private void complete(Loopback.Call call) throws IOException, InterruptedException {
    JsonNode request = call.json();
    lastRequest = request;
    Loopback.Handler broken = fault;
    if (broken != null) {
      broken.answer(call);
      return;
    }
    if (completions.incrementAndGet() >= failsFrom) {
      call.reply(500, "{\"error\":\"engine dead\"}");
      return;
    }
    if (kind == Kind.STRICT
        && !request.propertyStream().allMatch(field -> STANDARD_FIELDS.contains(field.getKey()))) {
      call.reply(400, "{\"error\":{\"message\":\"Unrecognized request argument supplied\"}}");
      return;
    }
    boolean chat = request.has("messages");
    Integer status = chat ? chatStatuses.poll() : null;
    if (status != null) {
      call.reply(status, "{\"error\":\"no chats now\"}");
      return;
    }
    String prompt = (chat ? request.at("/messages/0/content") : request.path("prompt")).asText();
    int promptTokens = Math.min(contextSize, words(prompt) + (chat ? TEMPLATE_TOKENS : 1));
    String salt = request.path("cache_salt").asText();
    String earlierSalt = cache.put(prompt.split(" ", 2)[0], salt);
    cacheHits.addAndGet(earlierSalt == null ? 0 : 1);
    int cached = alwaysCached || salt.equals(earlierSalt) ? promptTokens - 1 : 0;
    Semaphore room = slots;
    room.acquire();
    try {
      new StandInStream(this, call, promptTokens, cached).send();
    } finally {
      room.release();
    }
  }

  private static int words(String text) {
    return new StringTokenizer(text).countTokens();
  }

  @Override
  public void close() {
    server.close();
  }
}
