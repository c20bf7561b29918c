package dev.tokenband.internal.results.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.testing.ReceiptBuilder;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MatrixGridTest {
  private static MatrixGrid grid(String... rows) {
    ReportContent content =
        Pages.findings(
            IntStream.range(0, rows.length)
                .mapToObj(
                    i -> Pages.nightly(0, 9222, 30 + i).invocation(i + 1, rows[i].split(",", -1)))
                .toArray(ReceiptBuilder[]::new));
    return MatrixGrid.all(
            content.tests().stream()
                .map(test -> ReceiptCard.of("id", test, "", "", List.of()))
                .toList())
        .get(0);
  }

  @Test
  void twoArgumentsSpanTheGridBesideOneThatOnlyFollows() {
    MatrixGrid grid = grid("q4,on,31..", "q4,off,28..", "q8,on,19..");
    assertThat(grid.caption()).isEqualTo("decode at 4096 in tok/s");
    assertThat(grid.rows()).extracting(MatrixGrid.Row::name).containsExactly("q4", "q8");
    assertThat(grid.rows())
        .flatExtracting(MatrixGrid.Row::tiles)
        .map(tile -> tile.name() + " " + tile.figures())
        .containsExactly("on 30.00", "off 31.00", "on 32.00", "off ");
  }

  @Test
  void otherRowsAreListedInTheirOrder() {
    String[] rows = IntStream.rangeClosed(1, 11).mapToObj(String::valueOf).toArray(String[]::new);
    assertThat(grid(rows).rows()).extracting(MatrixGrid.Row::name).containsExactly(rows);
  }
}
