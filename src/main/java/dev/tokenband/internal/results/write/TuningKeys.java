package dev.tokenband.internal.results.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The settings of a tuning sweep's row, from llama-server flags and back. */
public final class TuningKeys {
  /** The first spelling of each is the one that is written. */
  private static final Map<String, List<String>> SPELLINGS =
      Map.of(
          "ngl", List.of("-ngl", "--gpu-layers", "--n-gpu-layers"),
          "t", List.of("-t", "--threads"),
          "tb", List.of("-tb", "--threads-batch"),
          "ub", List.of("-ub", "--ubatch-size"),
          "b", List.of("-b", "--batch-size"),
          "ctk", List.of("-ctk", "--cache-type-k"),
          "ctv", List.of("-ctv", "--cache-type-v"),
          "fa", List.of("-fa", "--flash-attn"),
          "prio", List.of("--prio"),
          "poll", List.of("--poll"));

  public static final List<String> ALL =
      List.of(
          "ngl", "cpu_moe", "t", "tb", "ub", "b", "ctk", "ctv", "fa", "mlock", "mmap", "prio",
          "poll");

  private static final Pattern WHOLE = Pattern.compile("-?\\d{1,9}");

  private TuningKeys() {}

  /** Null is a setting that the flags leave to the server. The last flag of a kind wins. */
  public static ObjectNode of(String flags) {
    ObjectNode keys = Json.object();
    ALL.forEach(keys::putNull);
    keys.put("cpu_moe", false).put("mlock", false);
    List<String> words = Words.split(flags);
    for (int i = 0; i < words.size(); i++) {
      String[] flag = words.get(i).split("=", 2);
      String next = i + 1 < words.size() ? words.get(i + 1) : "";
      boolean nextIsValue = !next.startsWith("-") || WHOLE.matcher(next).matches();
      put(keys, flag[0].replace('_', '-'), flag.length > 1 ? flag[1] : nextIsValue ? next : "");
    }
    return keys;
  }

  private static void put(ObjectNode keys, String flag, String value) {
    switch (flag) {
      case "--cpu-moe", "-cmoe" -> keys.put("cpu_moe", true);
      case "--mlock" -> keys.put("mlock", true);
      case "--mmap", "--no-mmap" -> keys.put("mmap", flag.equals("--mmap"));
      case "--load-mode", "-lm" -> {
        keys.put("mlock", value.contains("mlock"));
        keys.put("mmap", value.equals("auto") ? null : Boolean.valueOf(value.startsWith("mmap")));
      }
      // Older releases take this one without a value.
      case "-fa", "--flash-attn" -> keys.put("fa", value.isEmpty() ? "on" : value);
      default ->
          SPELLINGS.forEach(
              (key, spellings) -> {
                if (spellings.contains(flag)) {
                  keys.set(key, typed(value));
                }
              });
    }
  }

  private static JsonNode typed(String value) {
    return WHOLE.matcher(value).matches()
        ? IntNode.valueOf(Integer.parseInt(value))
        : TextNode.valueOf(value);
  }

  /** The flags that give these settings, as far as they are known ones. */
  public static String flags(Map<String, String> settings) {
    List<String> words = new ArrayList<>();
    for (String key : ALL) {
      String value = settings.get(key);
      if (value == null) {
        continue;
      }
      List<String> spellings = SPELLINGS.get(key);
      if (spellings != null) {
        words.addAll(List.of(spellings.get(0), value));
      } else if (key.equals("mmap") && value.equals("false")) {
        words.add("--no-mmap");
      } else if (!key.equals("mmap") && value.equals("true")) {
        words.add("--" + key.replace('_', '-'));
      }
    }
    return Words.join(words);
  }
}
