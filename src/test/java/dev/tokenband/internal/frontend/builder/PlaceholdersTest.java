package dev.tokenband.internal.frontend.builder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PlaceholdersTest {
  private final Placeholders placeholders =
      new Placeholders(
          key ->
              Optional.ofNullable(Map.of("flags", "-t 2 --alias 'a b'", "k", "hunter22").get(key)),
          List.of("my model.gguf", "-fa on", ""));

  @Test
  void anArgumentStaysOneWordUnlessItAsksToBeSplit() {
    assertThat(placeholders.words("-m ${0} ${1...} ${2...} ${flags...} '${absent...:-np 2}'"))
        .containsExactly(
            "-m", "my model.gguf", "-fa", "on", "-t", "2", "--alias", "a b", "-np", "2");
    assertThat(placeholders.used()).containsOnlyKeys("flags");
  }

  @Test
  void anEmptyOrMissingArgumentIsNamed() {
    assertThatThrownBy(() -> placeholders.text("${2}")).hasMessageContaining("${2} is empty");
    assertThatThrownBy(() -> placeholders.text("${3}")).hasMessageContaining("this test has 3");
    assertThat(placeholders.text("${2:}")).isEmpty();
  }

  @Test
  void aTemplateThatCannotBeExpandedStillGivesUpItsSecrets() {
    assertThat(placeholders.secretsIn("${absent} --api-key ${k} ${open").values())
        .contains("hunter22");
    assertThat(placeholders.used()).containsOnlyKeys("k");
  }
}
