package dev.tokenband.internal.results.read;

import dev.tokenband.internal.core.result.ResultFile;
import java.util.Arrays;

/** The kinds of result file, and how each one's figures came about. */
enum FileKind {
  OWN_RECEIPT("tokenband-receipt", "verified requests, timed at the client"),
  OWN_SWEEP("tokenband-sweep", "the candidates of a search, timed at the client"),
  FENCED_RECEIPT("fenced-receipt", "single requests to a fenced server"),
  TUNING_SWEEP("tuning-sweep", "averages of a search, by a method that the file does not state"),
  REGISTRY_SWEEP("registry-sweep", "figures of a server, by the method of their publisher"),
  LLAMA_BENCH("llama-bench", "the engine alone, without sampling or HTTP"),
  VLLM_BENCH_SERVE(
      "vllm-bench-serve", "a whole run, whose aggregate includes prefill and idle time"),
  SGLANG_BENCH_SERVING(
      "sglang-bench-serving", "a whole run, whose aggregate includes prefill and idle time"),
  GUIDELLM(
      "guidellm", "a run's successful requests, whose aggregate includes prefill and idle time"),
  AIPERF("aiperf", "a whole run, whose aggregate includes prefill and idle time"),
  LLAMA_BATCHED_BENCH(
      "llama-batched-bench", "one pass of the engine alone over a batch of prompts"),
  LLAMA_SWEEP_BENCH("llama-sweep-bench", "one pass of the engine alone at each depth"),
  LLAMA_BENCHY("llama-benchy", "single batches of requests, with an estimate of prefill time");

  final String id;
  final String method;

  FileKind(String id, String method) {
    this.id = id;
    this.method = method;
  }

  static FileKind of(ResultFile file) {
    return Arrays.stream(values())
        .filter(kind -> kind.id.equals(file.kind()))
        .findFirst()
        .orElseThrow();
  }
}
