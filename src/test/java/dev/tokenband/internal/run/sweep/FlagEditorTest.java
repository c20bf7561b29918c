package dev.tokenband.internal.run.sweep;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.server.launch.FlagEditor;
import dev.tokenband.internal.server.llama.FlagTable;
import dev.tokenband.internal.support.Words;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlagEditorTest {
  private static final Map<String, FlagTable> BUILDS =
      Map.of("old", HelpTexts.OLD, "current", HelpTexts.CURRENT, "newest", HelpTexts.LOAD_MODE);

  @ParameterizedTest(name = "{0}: {1}, then {2}")
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          current; -t 6 -b 512;                  --threads 4 -tb 6;       --threads 4 -b 512 -tb 6
          current; -t 6 --threads 8;             -t 4;                    -t 4
          current; -t 4;                         --threads 4;             -t 4
          current; --n_gpu_layers 9;             -ngl -1;                 -ngl -1
          current; -cmoe -t 4;                   !--cpu-moe -ncmoe 20;    -t 4 -ncmoe 20
          current; -ot a=CPU -t 4;               -ot b=CPU -ot c=CPU;     -ot b=CPU -ot c=CPU -t 4
          current; --new 1;                      --new 2;                 --new 2
          current; --no-mmap --mlock;            --mmap;                  --mmap --mlock
          current; -fa;                          -t 4;                    -fa on -t 4
          current; --load-mode mmap+mlock;       --no-mmap;               --no-mmap --mlock
          current; --mlock;                      -lm none;                --no-mmap
          old;     -fa on --no-mmap;             --mmap;                  -fa
          old;     -fa -t 4;                     --flash-attn off;        -t 4
          old;     --cpu-moe -t 4;               !-cmoe;                  -t 4
          old;     -t 4;                         --cpu-moe;               -t 4 -ot \\.ffn_(up|down|gate)_exps=CPU
          old;     -ncmoe 9;                     --n-cpu-moe 2;           -ot blk\\.(0|1)\\.ffn_(up|down|gate)_exps=CPU
          old;     -t 4;                         -ncmoe 0;                -t 4
          newest;  --mlock -t 4;                 -t 2;                    -t 2 --load-mode mmap+mlock
          newest;  --mlock;                      --no-mmap;               --load-mode mlock
          newest;  -lm mlock;                    !--mlock;                --load-mode none
          newest;  --no-mmap;                    --mmap;                  --load-mode mmap
          newest;  --mlock;                      --load-mode dio;         --load-mode dio
          newest;  --mlock -t 4;                 !--load-mode;            -t 4
          newest;  --no-mmap;                    -lm future;              -lm future
          """)
  void editsAndSpellsForTheBuild(String build, String start, String change, String expected) {
    FlagEditor editor = requireNonNull(BUILDS.get(build)).editor();

    List<String> wanted =
        editor.apply(editor.apply(List.of(), Words.split(start)), Words.split(change));

    assertThat(String.join(" ", editor.spell(wanted))).isEqualTo(expected);
  }
}
