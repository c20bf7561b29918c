package dev.tokenband.internal.frontend.builder;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowsSpellingTest {
  @ParameterizedTest
  @ValueSource(strings = {"con", "NUL", "com1.fast", "ends."})
  void aNameThatWindowsReservesGetsAnotherFolder(String name) {
    assertThat(TestFolders.safeName(name)).doesNotMatch("(?i)(con|nul|com1)(\\..*)?|.*\\.");
  }

  @Test
  void aRepeatCommandSuitsBothShells() {
    assertThat(
            RepeatCommand.forWindows(
                List.of(
                    "mvn",
                    "test",
                    "-Dtest=Speed$Deep#at4K",
                    "-Dtokenband.model=C:\\my models\\a.gguf")))
        .isEqualTo(
            "mvn test \"-Dtest=Speed?Deep#at4K\" \"-Dtokenband.model=C:\\my models\\a.gguf\"");
  }
}
