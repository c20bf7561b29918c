# The five stages of a published tuning sweep for a mixture of experts on a 12 GB card.
llamaServer:
  model: ${model:synthetic:moe}
  args: >-
    -ngl 999 --cpu-moe -t 6 -tb 6 -ub 512 -b 2048 -ctk q4_0 -ctv q4_0 -fa on
    --mlock --mmap --prio 2 --poll 50
context: 32
workload: {tokens: 32}
expectBand:
  range: ${band:1..100000}
tests:
  fiveStages:
    sweep:
      - &experts [--cpu-moe, "!--cpu-moe"]
      - [-t 2 -tb 2, -t 4 -tb 4, -t 4 -tb 6, -t 6 -tb 6, -t 6 -tb 8, -t 8 -tb 8, -t 10 -tb 10, -t 12 -tb 12]
      - [-ub 128 -b 512, -ub 256 -b 1024, -ub 256 -b 2048, -ub 512 -b 1024, -ub 512 -b 2048,
         -ub 512 -b 4096, -ub 1024 -b 2048, -ub 1024 -b 4096]
      - [-ctk q4_0 -ctv q4_0, -ctk q8_0 -ctv q8_0, -ctk f16 -ctv f16]
      - [--mmap --poll 50 --prio 2, --no-mmap --poll 50 --prio 2, --mmap --poll 0 --prio 2,
         --mmap --poll 100 --prio 2, --mmap --poll 50 --prio 3]
  # A short form, on one thread.
  firstStage:
    llamaServer:
      model: ${model:synthetic:moe}
      args: -ngl 999 --cpu-moe -t 1
    sweep:
      value: [*experts]
      metric: ${metric:decode}
