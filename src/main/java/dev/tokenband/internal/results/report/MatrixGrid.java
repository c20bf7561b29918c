package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The invocations of one parameterized test side by side. Where two arguments span the rows, the
 * first runs down and the second across.
 *
 * @param caption what the figures in each tile are
 */
record MatrixGrid(String name, String caption, int columns, List<Row> rows) {
  private static final int MOST_FIGURES = 3;

  record Row(String name, List<Tile> tiles) {}

  /** {@code card} is null for a combination that did not run. */
  record Tile(String name, @Nullable ReceiptCard card, String figures) {}

  static List<MatrixGrid> all(List<ReceiptCard> cards) {
    Map<String, List<ReceiptCard>> matrices = new TreeMap<>();
    boolean machines = cards.stream().map(card -> card.test().machine()).distinct().count() > 1;
    cards.stream()
        .filter(card -> !arguments(card).isEmpty())
        .sorted(Comparator.comparing(card -> card.test().invocationOrder()))
        .forEach(
            card ->
                matrices
                    .computeIfAbsent(
                        card.test().methodName() + (machines ? " on " + card.test().machine() : ""),
                        name -> new ArrayList<>())
                    .add(card));
    return matrices.entrySet().stream()
        .filter(matrix -> matrix.getValue().size() > 1)
        .map(matrix -> of(matrix.getKey(), matrix.getValue()))
        .toList();
  }

  private static MatrixGrid of(String name, List<ReceiptCard> cards) {
    List<TrendFigure> judged =
        cards.stream()
            .flatMap(card -> TrendFigure.of(List.of(card.test())).stream())
            .distinct()
            .toList();
    List<TrendFigure> shown = judged.stream().limit(MOST_FIGURES).toList();
    String caption =
        shown.stream().map(figure -> figure.name() + " in " + figure.unit()).collect(joining(" · "))
            + (judged.size() > shown.size()
                ? ". Each test has " + (judged.size() - shown.size()) + " more"
                : "");
    int widest = cards.stream().mapToInt(card -> arguments(card).size()).max().orElse(0);
    for (int down = 0; down < widest; down++) {
      for (int across = down + 1; across < widest; across++) {
        if (span(cards, down, across)) {
          return new MatrixGrid(
              name, caption, values(cards, across).size(), crossed(cards, down, across, shown));
        }
      }
    }
    return new MatrixGrid(
        name,
        caption,
        1,
        cards.stream()
            .map(
                card -> new Row(String.join(", ", arguments(card)), List.of(tile("", card, shown))))
            .toList());
  }

  /** Whether these two arguments name each row, and most of their combinations ran. */
  private static boolean span(List<ReceiptCard> cards, int down, int across) {
    int rows = values(cards, down).size();
    int columns = values(cards, across).size();
    long pairs =
        cards.stream()
            .map(card -> List.of(argument(card, down), argument(card, across)))
            .distinct()
            .count();
    return rows > 1 && columns > 1 && pairs == cards.size() && 2 * pairs > (long) rows * columns;
  }

  private static List<Row> crossed(
      List<ReceiptCard> cards, int down, int across, List<TrendFigure> figures) {
    List<String> columns = values(cards, across);
    Map<List<String>, ReceiptCard> byPair = new HashMap<>();
    cards.forEach(card -> byPair.put(List.of(argument(card, down), argument(card, across)), card));
    return values(cards, down).stream()
        .map(
            row ->
                new Row(
                    row,
                    columns.stream()
                        .map(column -> tile(column, byPair.get(List.of(row, column)), figures))
                        .toList()))
        .toList();
  }

  private static Tile tile(String name, @Nullable ReceiptCard card, List<TrendFigure> figures) {
    // The figures that all tiles show may be ones that passed.
    boolean missedElsewhere =
        card != null && !card.test().passed() && (card.gauge() == null || figures.size() > 1);
    return new Tile(
        name,
        card,
        card == null
            ? ""
            : missedElsewhere
                ? FigureText.shortened(card.test().headline(), 80)
                : figures.stream()
                    .map(figure -> FigureText.number(figure.in(card.test())))
                    .collect(joining(" · ")));
  }

  private static List<String> values(List<ReceiptCard> cards, int position) {
    return cards.stream().map(card -> argument(card, position)).distinct().toList();
  }

  private static String argument(ReceiptCard card, int position) {
    return position < arguments(card).size() ? arguments(card).get(position) : "";
  }

  private static List<String> arguments(ReceiptCard card) {
    return requireNonNullElse(card.test().receipt().arguments(), List.<String>of()).stream()
        .map(value -> value.isEmpty() ? "(empty)" : value)
        .toList();
  }
}
