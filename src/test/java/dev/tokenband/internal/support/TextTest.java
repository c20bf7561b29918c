package dev.tokenband.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Numbers and tables. */
class TextTest {
  @Test
  void numbersAreWrittenAsPeopleTypeThem() {
    assertThat(DoubleStream.of(31, 127.8, 1e9, 1e-7).mapToObj(Numbers::plain))
        .containsExactly("31", "127.8", "1000000000", "0.0000001");
    assertThat(Numbers.fixed(1234.5, 2)).isEqualTo("1234.50");
    assertThat(Numbers.percent(0.079, 1)).isEqualTo("7.9%");
    assertThat(DoubleStream.of(119, 240, 9000).mapToObj(Numbers::duration))
        .containsExactly("119 s", "4 min", "2.5 h");
  }

  @Test
  void fixedRoundsAsTheFormatterDoes() {
    DoubleStream edges =
        DoubleStream.of(
            0, 0.5, 1.005, 2.675, -0.004, 99.995, 1e15, Double.NaN, Double.NEGATIVE_INFINITY);
    DoubleStream.concat(edges, new Random(1).doubles(1000, -2000, 2000))
        .forEach(
            value -> {
              for (int decimals = 0; decimals <= 3; decimals++) {
                assertThat(Numbers.fixed(value, decimals))
                    .isEqualTo(String.format(Locale.ROOT, "%." + decimals + "f", value));
              }
            });
  }

  @Test
  void columnsAlignAndCellsCannotBreakALine() {
    TextTable table = new TextTable().row("a", "b", "c").row("long", "x\n\033y");

    assertThat(table.render("> ")).isEqualTo("> a     b  c\n> long  x  y\n");
  }

  @Test
  void aFormulaStaysText() {
    assertThat(Stream.of("=1+1", "\t@SUM(A1)", "a=1").map(TextTable::inertCell))
        .containsExactly("'=1+1", "' @SUM(A1)", "a=1");
  }
}
