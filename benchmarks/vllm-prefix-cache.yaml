# Starts two real vLLM servers, and must fail: the one under test has lost its prefix cache. See docs/what-has-run.md.
openAiServer:
  command: ${vllm} serve ${model} --host 127.0.0.1 --port {port} --enforce-eager --dtype bfloat16 --load-format dummy
  args: --no-enable-prefix-caching
  env:
    - VLLM_NO_USAGE_STATS=1
    - VLLM_CPU_KVCACHE_SPACE=1
    - OMP_NUM_THREADS=1
    - VLLM_CPU_OMP_THREADS_BIND=nobind
    - VLLM_HOST_IP=127.0.0.1
    - GLOO_SOCKET_IFNAME=lo
tests:
  prefixCache:
    context: 2048
    conversation: {turns: 3}
    workload: {tokens: 16}
    expectNoSlowerThan: {args: [], metrics: [FOLLOW_UP_TTFT_MS], detect: 0.3}
