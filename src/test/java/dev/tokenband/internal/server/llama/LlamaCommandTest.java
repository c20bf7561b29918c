package dev.tokenband.internal.server.llama;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.server.launch.ServerNeeds;
import dev.tokenband.internal.support.Words;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LlamaCommandTest {
  private static final FlagTable TABLE =
      new FlagTable(
          """
      -c,    --ctx-size N      context
      -np,   --parallel N      slots
      -fit,  --fit [on|off]    fitting
      -cram, --cache-ram N     cache
      """);

  @ParameterizedTest
  @CsvSource({
    "false, 1, '', --ctx-size 256 --parallel 1 --fit off --cache-ram 0",
    "true, 1, '', --ctx-size 1024",
    "true, 1, -np 2, --ctx-size 512",
    "true, 3, '', --ctx-size 768 --parallel 3"
  })
  void onlyFillerGoesWithoutTheServersDefaults(
      boolean keepsDefaults, int streams, String args, String added) {
    LlamaCommand command = new LlamaCommand(new Flags(TABLE, Words.split(args), Map.of()));

    command.offerMeasurementFlags(
        new ServerNeeds(100, 20, streams, null, keepsDefaults, ServerNeeds.Room.NONE),
        OptionalInt.empty());

    assertThat(String.join(" ", command.with(List.of()))).isEqualTo(added);
  }

  @ParameterizedTest
  @CsvSource({
    "131072, '', --ctx-size 10240",
    "8192, '', ''",
    "131072, -np 16, --ctx-size 139264",
    "32768, -np 16, --ctx-size 40960",
    "2048, -np 2, --ctx-size 4096",
    "8192, -np 16 --kv-unified, ''"
  })
  void aCheckupAsksForNoContextBeyondTheModels(int modelContext, String args, String added) {
    FlagTable table =
        new FlagTable(
            "-c, --ctx-size N   size\n-np, --parallel N   slots\n--fit [on|off]   fit\n--kv-unified   one\n");
    LlamaCommand command = new LlamaCommand(new Flags(table, Words.split(args), Map.of()));

    command.offerMeasurementFlags(
        new ServerNeeds(256, 255, 1, null, true, new ServerNeeds.Room(1792, "", "", 8192)),
        OptionalInt.of(modelContext));

    assertThat(String.join(" ", command.with(List.of()))).isEqualTo(added);
  }

  @Test
  void fittingIsWarnedOfUnlessTheModelIsKnownToBeOnTheCpu() {
    Flags flags = new Flags(TABLE, List.of("--fit", "on"), Map.of());

    assertThat(
            FlagAdvice.warnings(
                flags, new ServerNeeds(100, 20, 1, null), false, ServerFacts.UNKNOWN))
        .anyMatch(warning -> warning.startsWith("--fit places"));
  }

  @Test
  void aTargetForFittingKeepsItOn() {
    FlagTable table = new FlagTable("--fit [on|off]   fit\n--fit-target MiB   margin\n");
    LlamaCommand command =
        new LlamaCommand(new Flags(table, List.of("--fit-target", "512"), Map.of()));

    command.offerMeasurementFlags(new ServerNeeds(100, 20, 1, null), OptionalInt.empty());

    assertThat(command.with(List.of())).doesNotContain("--fit");
  }
}
