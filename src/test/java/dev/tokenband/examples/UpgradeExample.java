package dev.tokenband.examples;

import dev.tokenband.Checkup;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.OpenAiServer;
import org.junit.jupiter.api.Test;

@OpenAiServer(
    image = "vllm/vllm-openai:${new}",
    containerArgs = "--gpus all --ipc=host -v ${models}:/models:ro",
    args = "/models/${model} --port {port}")
class UpgradeExample {
  @Test
  @Checkup
  @ExpectNoSlowerThan(image = "vllm/vllm-openai:${old}")
  void theUpgradeIsSafe() {}
}
