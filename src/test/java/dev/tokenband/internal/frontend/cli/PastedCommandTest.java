package dev.tokenband.internal.frontend.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PastedCommandTest {
  @TempDir Path folder;

  private static PastedServer paste(String command) {
    return PastedCommand.of(List.of(command), "").server();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      vllm serve Qwen/Qwen3 --port=8000 --api-key sk-12345 -tp 2 | vllm serve | Qwen/Qwen3 -tp 2
      taskset -c 0-7 /opt/v/bin/vllm serve m --host 0.0.0.0      | taskset -c 0-7 /opt/v/bin/vllm serve | m
      python3 -m sglang.launch_server --model-path m --port 30000 | python3 -m sglang.launch_server | --model-path m
      env A=1 python -m vllm.entrypoints.openai.api_server --model m | python -m vllm.entrypoints.openai.api_server | --model m
      """)
  void anotherServerGetsAFreeLoopbackPort(String pasted, String command, String args) {
    PastedCommand read = PastedCommand.of(List.of(pasted), "");

    assertThat(read.server().attributes())
        .isEqualTo(Map.of("command", command, "args", args + " --host 127.0.0.1 --port '{port}'"));
    assertThat(read.secrets()).isEmpty();
  }

  @Test
  void ollamaTakesItsPortFromAVariable() {
    assertThat(paste("OLLAMA_HOST=0.0.0.0 ollama serve").env())
        .containsExactly("OLLAMA_HOST=127.0.0.1:{port}");
  }

  @Test
  void aRunLosesWhatTokenbandSetsAndItsSecretsBecomePlaceholders() {
    PastedServer server =
        paste(
            """
        sudo docker run -d --name llm --restart=always --runtime nvidia --gpus all \\
          -v /data/hf:/cache/huggingface --env "HF_TOKEN=hf_12345" -e NCCL_DEBUG -p 8000:8000 --ipc=host \\
          vllm/vllm-openai:v0.32.0 --model Qwen/Qwen3-0.6B
        """);

    assertThat(server.llama()).isFalse();
    assertThat(server.env()).containsExactly("HF_TOKEN=${HF_TOKEN}");
    assertThat(server.attributes())
        .isEqualTo(
            Map.of(
                "image", "vllm/vllm-openai:v0.32.0",
                "containerArgs",
                    "--runtime nvidia --gpus all -v /data/hf:/cache/huggingface -e NCCL_DEBUG --ipc=host",
                "args", "--model Qwen/Qwen3-0.6B --host 0.0.0.0 --port '{port}'"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"taskset -c 0", "numactl --cpunodebind 0 --membind=0", "env -u LANG nice -n 5"})
  @EnabledOnOs(OS.LINUX)
  void wrappersOfLlamaServerGoIntoAScript(String wrappers) throws IOException {
    Path binary = Files.createFile(folder.resolve("llama-server"));
    binary.toFile().setExecutable(true);

    PastedServer server = paste("env A=1 " + wrappers + " " + binary + " -m a.gguf -t 4");

    assertThat(server.script()).endsWith("\nexec " + wrappers + " " + binary + " \"$@\"\n");
    assertThat(server.env()).containsExactly("A=1");
    assertThat(server.attributes())
        .isEqualTo(Map.of("binary", "./llama-server.sh", "model", "a.gguf", "args", "-t 4"));
  }

  @ParameterizedTest
  @CsvSource({
    "docker run --gpus all, names no image",
    "taskset -c 0 no-such-server, No program follows taskset",
    "A=1, names no program"
  })
  void anIncompleteCommandIsNamed(String pasted, String message) {
    assertThatThrownBy(() -> paste(pasted)).hasMessageContaining(message);
  }
}
