package dev.tokenband.internal.host.fence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tokenband.internal.support.Programs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class NetnsTest {
  @Test
  void theNamespaceHasItsOwnLoopbackAndNothingElse() {
    Netns netns = HostTools.CURRENT.netns();
    assumeTrue(netns.available(), netns.obstacle());
    List<String> command = new ArrayList<>(netns.wrapper());
    command.addAll(List.of("cat", "/proc/self/net/fib_trie"));

    assertThat(
            Programs.run(command, Duration.ofMinutes(1))
                .output()
                .lines()
                .filter(line -> line.contains("|--")))
        .isNotEmpty()
        .allMatch(line -> line.contains("-- 127."));
  }
}
