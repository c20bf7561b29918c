# The local-ai-registry protocol: 1 to 3 streams at a 78-token context, and a prefill of 8192 tokens.
#
# Record the baseline once:
#   java -jar tokenband-cli.jar run registry-nightly.yaml -Dmodel=model.gguf -Dtokenband.record=true
# Then run it each night. Cron mails what is printed, which is nothing unless the gate failed:
#   0 3 * * * cd ~/gate && java -jar tokenband-cli.jar run registry-nightly.yaml -Dmodel=model.gguf -Dtokenband.history=history >last.log 2>&1 || cat last.log
llamaServer:
  model: ${model}
  label: ${recipe:my-recipe}
  args: ${flags...:}
tests:
  speedSweep:
    context: 78
    concurrency:
      value: ${streams:1,2,3}
      windowSeconds: ${window:30}
    # The registry sets no output limit; at its rates, 2048 tokens outlast the window.
    workload:
      tokens: ${tokens:2048}
      prefillTokens: ${prefill:8192}
      repeats: 1
      warmups: 0
    expectBaseline:
      file: ${baselines:tokenband-baselines.json}
      metrics: ${metrics:aggregate_decode}
      tolerance: ${tolerance:0.1}
