package dev.tokenband.internal.server.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.support.Words;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlagSpellingTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      m --max_num_seqs=8 --port 1      | --max-num-seqs 64          | m --max-num-seqs 64 --port 1
      m --enable-prefix-caching        | --no-enable-prefix-caching | m --no-enable-prefix-caching
      m --enforce-eager --dtype half   | !--enforce-eager           | m --dtype half
      m --block-size=16                | --block-size=32            | m --block-size=32
      """)
  void aStageEditsTheFlagsOfAnyServer(String args, String change, String edited) {
    assertThat(new FlagEditor(FlagSpelling.USUAL).apply(Words.split(args), Words.split(change)))
        .isEqualTo(Words.split(edited));
  }
}
