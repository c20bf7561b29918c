package dev.tokenband.internal.server.launch;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ExitDiagnosisTest {
  @Test
  void aWindowsStatusIsNamed() {
    assertThat(ExitDiagnosis.describe(0xC000001D))
        .isEqualTo("was ended by an illegal instruction (0xC000001D)");
    assertThat(ExitDiagnosis.describe(3)).isEqualTo("exited with code 3");
  }
}
