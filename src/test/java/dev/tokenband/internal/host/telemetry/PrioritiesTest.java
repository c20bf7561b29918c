package dev.tokenband.internal.host.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class PrioritiesTest {
  @Test
  void seesAChildChangeItsPriority() throws IOException {
    try (ShellProcess server = new ShellProcess()) {
      assertThat(Priorities.asInherited(server.pids())).isTrue();

      server.run("chrt --batch -p 0 $$");

      assertThat(Priorities.asInherited(server.pids())).isFalse();
    }
  }

  @Test
  void knowsNothingOfNoProcess() {
    assertThat(Priorities.asInherited(List.of())).isFalse();
  }
}
