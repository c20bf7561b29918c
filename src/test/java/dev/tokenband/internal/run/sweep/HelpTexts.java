package dev.tokenband.internal.run.sweep;

import dev.tokenband.internal.server.llama.FlagTable;

/** The lines of --help that matter to a sweep, in the forms of three generations of llama.cpp. */
public final class HelpTexts {
  private static final String COMMON =
      """
      -t,    --threads N                      threads
      -tb,   --threads-batch N                threads
      -b,    --batch-size N                   batch
      -ub,   --ubatch-size N                  batch
      -ngl,  --gpu-layers, --n-gpu-layers N   layers
      -ot,   --override-tensor <pattern>      placement
      """;
  private static final String SINCE_2025 =
      """
      -fa,   --flash-attn [on|off|auto]       attention
      -cmoe, --cpu-moe                        experts
      -ncmoe, --n-cpu-moe N                   experts
      """;

  public static final FlagTable OLD =
      new FlagTable(COMMON + "-fa,   --flash-attn    on\n--mlock    lock\n--no-mmap    read\n");
  public static final FlagTable CURRENT =
      new FlagTable(COMMON + SINCE_2025 + "--mlock    lock\n--mmap, --no-mmap    map\n");
  public static final FlagTable LOAD_MODE =
      new FlagTable(COMMON + SINCE_2025 + "-lm,   --load-mode MODE    loading\n");

  private HelpTexts() {}
}
