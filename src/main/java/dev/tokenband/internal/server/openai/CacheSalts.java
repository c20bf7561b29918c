package dev.tokenband.internal.server.openai;

import dev.tokenband.internal.server.client.Request;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;

/** Steers the prefix cache of vLLM and SGLang, which only requests with the same salt share. */
final class CacheSalts {
  // A prompt is asked for again soon or never, and a long window must not fill the heap.
  private static final int REMEMBERED_PROMPTS = 1024;

  private final Map<String, String> latest = new LinkedHashMap<>();

  /** A prompt that is to be evaluated gets a new salt; one that is to be cached keeps its last. */
  synchronized String of(Request request) {
    String prompt = request.prompt().sha256();
    String earlier = latest.remove(prompt);
    String salt = request.cached() && earlier != null ? earlier : UUID.randomUUID().toString();
    latest.put(prompt, salt);
    if (latest.size() > REMEMBERED_PROMPTS) {
      latest.remove(latest.keySet().iterator().next());
    }
    return salt;
  }
}
