package dev.tokenband.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"--api-key", "-hft", "HF_TOKEN", "AWS_ACCESS_KEY_ID", "hf.token", "hfToken"})
  void theseNameASecret(String name) {
    assertThat(Secrets.namesSecret(name)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--api-key-file", "--max-tokens", "MONKEY", "tokenband.model"})
  void theseDoNot(String name) {
    assertThat(Secrets.namesSecret(name)).isFalse();
  }

  @Test
  void everyKeyOfAListIsMaskedInText() {
    Secrets secrets =
        Secrets.in(List.of("--api-key", "abcd,abcdef"), Map.of("HF_TOKEN", "hf_1", "A", "plain"));

    assertThat(secrets.mask("abcdef abcd hf_1 plain")).isEqualTo("*** *** *** plain");
    assertThat(secrets.toString()).doesNotContain("abcd");
  }

  @Test
  void aShortKeyIsMaskedInItsCommandAlone() {
    List<String> command = List.of("--api-key", "1", "--hf-token=2", "-t", "1");
    Secrets secrets = Secrets.in(command, Map.of());

    assertThat(secrets.mask(command))
        .containsExactly("--api-key", "***", "--hf-token=***", "-t", "1");
    assertThat(secrets.mask("12 tok/s")).isEqualTo("12 tok/s");
  }

  @Test
  void anOverriddenTokenIsNoSecret() {
    List<String> command = List.of("--override-kv", "tokenizer.ggml.add_bos_token=bool:false");

    assertThat(Secrets.in(command, Map.of()).mask(command)).isEqualTo(command);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "HF_TOKEN=s3cr3t exec server",
        "cd /srv && HF_TOKEN='s3cr3t' exec server",
        "export A=1 HF_TOKEN=\"s3cr3t\"; server",
        "exec server -hft s3cr3t --port 1",
        "exec server --api-key=s3cr3t",
        "exec server --api-key 'more s3cr3t'",
        "docker run -e GITHUB_PAT=s3cr3t image",
        "https://bob:s3cr3t@hub.example/m.gguf",
        "https://s3cr3t@hub.example/m.gguf",
        "https://hub.example/m.gguf?a=1&token=s3cr3t&b=2",
        "Authorization: Bearer s3cr3t",
        "X-Api-Key: s3cr3t",
        "{\"api_key\": \"s3cr3t\"}"
      })
  void aSecretInsideOneWordIsMaskedThereAndInText(String word) {
    List<String> command = List.of("sh", "-c", word);
    Secrets secrets = Secrets.in(command, Map.of());

    assertThat(secrets.mask(command).get(2)).contains("***").doesNotContain("s3cr3t");
    assertThat(secrets.mask("+ " + word)).doesNotContain("s3cr3t");
  }

  @ParameterizedTest
  @CsvSource({
    "GITHUB_PAT, s3cr3t, ***",
    "PGPASSWORD, s3cr3t, ***",
    "HTTPS_PROXY, http://bob:s3c@r3t@proxy:80, http://bob:***@proxy:80",
    "http_proxy, bob:s3cr3t@proxy:80, bob:***@proxy:80",
    "PATH, /usr/bin:/bin, /usr/bin:/bin",
    "PWD, /home/key, /home/key"
  })
  void onlyTheSecretOfAVariableIsMasked(String name, String value, String shown) {
    assertThat(Secrets.in(List.of(), Map.of(name, value)).mask(value)).isEqualTo(shown);
  }

  @Test
  void aScriptWithoutSecretsStaysAsItIs() {
    List<String> command =
        List.of(
            "sh",
            "-c",
            "echo the key point; run image:v1.2@sha256:abcd --max-tokens 4096 --url http://host:8080/v1");

    assertThat(Secrets.in(command, Map.of()).mask(command)).isEqualTo(command);
  }
}
