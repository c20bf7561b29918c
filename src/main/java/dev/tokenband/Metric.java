package dev.tokenband;

import org.apiguardian.api.API;

/** What a band, baseline, comparison or sweep looks at. */
@API(status = API.Status.STABLE, since = "0.1.0")
public enum Metric {
  /** Tokens a second of one stream, from its first token to its last. */
  DECODE("decode", "tok/s", true),
  /** Tokens a second of all streams together. */
  AGGREGATE_DECODE("aggregate decode", "tok/s", true),
  /** Prompt tokens a second, up to the first generated token. */
  PREFILL("prefill", "tok/s", true),
  /** Time from sending a request to its first token. */
  TTFT_MS("TTFT", "ms", false),
  /** A request's mean time per output token, after the first. */
  TPOT_MS("TPOT", "ms", false),
  /** Time between one chunk of tokens and the next. */
  ITL_MS("ITL", "ms", false),
  /** Peak resident memory of the server's processes. */
  PEAK_RSS_MIB("peak RSS", "MiB", false),
  /** Peak GPU memory in use, summed over the GPUs. */
  PEAK_VRAM_MIB("peak VRAM", "MiB", false),
  /** Time from the start of the server's process until it is ready. */
  STARTUP_MS("startup", "ms", false),
  /** Resident memory that the server gained over the measured requests. */
  RSS_GROWTH_MIB("RSS growth", "MiB", false),
  /** The cores that the server keeps in use once the requests have ended. */
  IDLE_CPU("idle CPU", "cores", false),
  /** The energy of whole requests for each generated token, where a power sensor exists. */
  JOULES_PER_TOKEN("energy", "J/token", false),
  /** Time from when a request was due to its last token. Without a schedule it is due when sent. */
  LATENCY_MS("latency", "ms", false),
  /** Requests a second that ended well. */
  REQUEST_RATE("request rate", "requests/s", true),
  /** Requests a second that ended well and met every limit of the SLO. */
  GOODPUT("goodput", "requests/s", true),
  /** The highest arrival rate that was shown to meet the SLO. */
  CAPACITY("capacity", "requests/s", true),
  /** {@link #TTFT_MS} of the turns after a chat's first. */
  FOLLOW_UP_TTFT_MS("follow-up TTFT", "ms", false),
  /**
   * Of the prompt tokens that the server had seen before, the share that it did not evaluate again,
   * from 0 to 1.
   */
  CACHE_HIT_RATE("cache hit rate", "hits/token", true),
  /** Of the tokens that speculative decoding drafted, the share that was kept, from 0 to 1. */
  DRAFT_ACCEPTANCE("draft acceptance", "kept/token", true);

  private final String label;
  private final String unit;
  private final boolean higherIsBetter;

  Metric(String label, String unit, boolean higherIsBetter) {
    this.label = label;
    this.unit = unit;
    this.higherIsBetter = higherIsBetter;
  }

  /** {@return the name in messages, such as {@code decode}} */
  public String label() {
    return label;
  }

  /** {@return the unit, such as {@code tok/s}} */
  public String unit() {
    return unit;
  }

  /** {@return whether a fall, rather than a rise, is a regression} */
  public boolean higherIsBetter() {
    return higherIsBetter;
  }
}
