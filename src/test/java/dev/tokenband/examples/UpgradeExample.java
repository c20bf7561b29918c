package dev.tokenband.examples;
import dev.tokenband.OpenAiServer;
import dev.tokenband.ExpectNoSlowerThan;
import org.junit.jupiter.api.Test;
import dev.tokenband.Checkup;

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
