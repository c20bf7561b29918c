package dev.tokenband.internal.server.llama;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.Placement;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.run.sweep.HelpTexts;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Words;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdleFlagsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --n-gpu-layers 99 -t 4 | CPU    | true  | --n-gpu-layers 99 has no effect: all weights are on the CPU
          -ngl 0 --prio 0        | CPU    | true  |
          --prio 2               | GPU    | true  | --prio 2 has no effect: the server's threads kept their priority
          -ngl 99 -cmoe          | HYBRID | true  |
          -cmoe                  | GPU    | false | -cmoe has no effect: the model has no experts
          -cmoe -ncmoe 20        | HYBRID | true  | -ncmoe 20 has no effect: --cpu-moe already covers every layer
          -ub 1024 -b 512        | GPU    | true  | -ub 1024 has no effect: the server cuts it to -b 512
          -ub 512 -b 512 -fa off | GPU    | true  |
          -fa on                 | GPU    | true  | -fa on has no effect: the server turned flash attention off
          """)
  void marksOnlyWhatDidNothing(
      String words, Placement placement, boolean hasExperts, @Nullable String note) {
    ObjectNode facts = Json.MAPPER.valueToTree(ServerFacts.UNKNOWN);
    facts.put("placement", placement.name()).put("flash_attention", false);
    Flags flags = new Flags(HelpTexts.CURRENT, Words.split(words), Map.of());

    assertThat(
            IdleFlags.in(
                    flags, Json.MAPPER.convertValue(facts, ServerFacts.class), hasExperts, true)
                .notes())
        .isEqualTo(Stream.ofNullable(note).toList());
  }

  @ParameterizedTest
  @CsvSource({
    "-t 1, -t 1 -ngl 99 --prio 2 -cmoe, true",
    "-t 1, -t 2 -ngl 99, false",
    "-b 64 -ub 64, -b 64 -ub 512, true",
    "-b 1024, -b 1024 -ub 2048, false"
  })
  void flagsThatDifferOnlyInIdleOnesHaveOneEffect(String one, String other, boolean same) {
    assertThat(effectOnTheCpu(one).equals(effectOnTheCpu(other))).isEqualTo(same);
  }

  private static String effectOnTheCpu(String words) {
    ObjectNode facts = Json.MAPPER.valueToTree(ServerFacts.UNKNOWN);
    return IdleFlags.in(
            new Flags(HelpTexts.CURRENT, Words.split(words), Map.of()),
            Json.MAPPER.convertValue(facts.put("placement", "CPU"), ServerFacts.class),
            false,
            true)
        .effect();
  }
}
