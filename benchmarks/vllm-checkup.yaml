# A check-up of two real vLLM servers, which must pass. See docs/what-has-run.md.
openAiServer:
  command: ${vllm} serve ${model} --host 127.0.0.1 --port {port} --enforce-eager --dtype bfloat16 --load-format dummy
  env:
    - VLLM_NO_USAGE_STATS=1
    - VLLM_CPU_KVCACHE_SPACE=1
    - OMP_NUM_THREADS=1
    - VLLM_CPU_OMP_THREADS_BIND=nobind
    - VLLM_HOST_IP=127.0.0.1
    - GLOO_SOCKET_IFNAME=lo
tests:
  unchanged:
    context: 1024
    checkup: true
    expectNoSlowerThan: {args: [--uvicorn-log-level=warning], detect: 0.3}
