package dev.tokenband.internal.results.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.samskivert.mustache.Escapers;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import dev.tokenband.internal.support.Disk;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.StringReader;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The HTML page, as the templates beside this class see it. It holds no script. */
record HtmlPage(
    ReportContent content,
    List<Count> counts,
    List<String> context,
    List<ReceiptCard> failures,
    List<ReceiptCard> passes,
    List<Trend> trends,
    List<FileCard> files) {

  private static final int MOST_AT_A_GLANCE = 8;
  private static final int MOST_CHANGES_ON_TOP = 3;

  /** Controls, and the marks that would reverse the text around a name. */
  private static final Pattern INVISIBLE =
      Pattern.compile("[\\x00-\\x08\\x0b-\\x1f\\x7f-\\x9f\\u202a-\\u202e\\u2066-\\u2069]");

  private static final Template TEMPLATE =
      Mustache.compiler()
          .nullValue("")
          .emptyStringIsFalse(true)
          .zeroIsFalse(true)
          // Mustache formats a section's value to see if it is empty. That would be slow for a
          // whole drawing.
          .withFormatter(value -> value instanceof Record ? "record" : String.valueOf(value))
          .withEscaper(HtmlPage::escape)
          .withLoader(name -> new StringReader(source(name)))
          .compile(source("page.html"));

  record Group(DisplayStatus status, List<ReceiptCard> cards) {
    int size() {
      return cards.size();
    }
  }

  record Count(DisplayStatus status, long tests) {}

  static void write(ReportContent content, Path file) {
    HtmlPage page = of(content);
    Disk.replace(
        file,
        out -> {
          Writer writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
          try {
            TEMPLATE.execute(page, writer);
          } catch (com.samskivert.mustache.MustacheException e) {
            if (e.getCause() instanceof IOException failure) {
              throw failure;
            }
            throw e;
          }
          writer.flush();
        });
  }

  /** A large page holds mostly coordinates, which need no escaping and so skip the regex. */
  private static String escape(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!Character.isLetterOrDigit(c) && c != '.' && c != ',' && c != ' ') {
        return Escapers.HTML.escape(INVISIBLE.matcher(text).replaceAll(" "));
      }
    }
    return text;
  }

  /** The indentation is for maintainers, and would be a fifth of a large page. */
  private static String source(String name) {
    return Disk.resource(HtmlPage.class, name).replaceAll("(?m)^ +", "");
  }

  private static HtmlPage of(ReportContent content) {
    List<Trend> trends = Trend.all(content);
    List<ReceiptCard> cards = cards(content, trends.stream().map(Trend::id).collect(toSet()));
    int failures = content.failures().size();
    return new HtmlPage(
        content,
        counts(content.tests()),
        context(content.tests()),
        cards.subList(0, failures),
        cards.subList(failures, cards.size()),
        trends,
        content.files().stream().map(FileCard::of).toList());
  }

  private static List<ReceiptCard> cards(ReportContent content, Set<String> trends) {
    List<ReportedTest> tests = content.tests();
    Function<ReportedTest, List<String>> title = test -> List.of(test.name(), test.machine());
    Map<List<String>, Long> namesakes =
        tests.stream().collect(groupingBy(title, Collectors.counting()));
    boolean machines = content.onSeveralMachines();
    List<String> shared = List.copyOf(content.sharedWarnings().keySet());
    IntFunction<ReceiptCard> card =
        index -> {
          ReportedTest test = tests.get(index);
          String where = machines ? test.machine() : "";
          if (namesakes.getOrDefault(title.apply(test), 0L) > 1) {
            where = (where + " " + test.build() + " " + FigureText.time(test.started())).strip();
          } else if (History.isCopy(test.file())) {
            where = (where + " " + test.day()).strip();
          }
          String trend = Trend.idOf(test);
          return ReceiptCard.of(
              "test-" + (index + 1), test, where, trends.contains(trend) ? trend : "", shared);
        };
    // Reading and drawing the telemetry is most of the work on a large page.
    return IntStream.range(0, tests.size()).parallel().mapToObj(card).toList();
  }

  /** Every failure by its status, where there are several. */
  List<Group> glance() {
    return failures.size() < 2
        ? List.of()
        : failures.stream()
            .collect(groupingBy(card -> card.test().status(), TreeMap::new, Collectors.toList()))
            .entrySet()
            .stream()
            .map(group -> new Group(group.getKey(), group.getValue()))
            .toList();
  }

  List<MatrixGrid> matrices() {
    return MatrixGrid.all(Stream.concat(failures.stream(), passes.stream()).toList());
  }

  boolean crowded() {
    return failures.size() > MOST_AT_A_GLANCE;
  }

  List<String> sharedWarnings() {
    return content.sharedWarnings().entrySet().stream()
        .map(warning -> FigureText.count(warning.getValue(), "test") + ": " + warning.getKey())
        .toList();
  }

  /** The newest steps of all trends. */
  List<TrendChange> latestChanges() {
    return Trend.changes(trends).stream().limit(MOST_CHANGES_ON_TOP).toList();
  }

  int olderChanges() {
    return Trend.changes(trends).size() - latestChanges().size();
  }

  boolean fewTrends() {
    return trends.size() <= MOST_AT_A_GLANCE;
  }

  private static List<Count> counts(List<ReportedTest> tests) {
    return tests.stream()
        .collect(groupingBy(ReportedTest::status, TreeMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .map(count -> new Count(count.getKey(), count.getValue()))
        .toList();
  }

  private static List<String> context(List<ReportedTest> tests) {
    Stream<String> latest =
        tests.stream()
            .map(ReportedTest::started)
            .max(Comparator.naturalOrder())
            .map(FigureText::time)
            .stream();
    return Stream.concat(
            latest,
            Stream.of(
                few(tests, ReportedTest::machine, "machine"),
                few(tests, test -> test.build().isEmpty() ? "" : "build " + test.build(), "build"),
                few(tests, ReportedTest::model, "model")))
        .filter(part -> !part.isEmpty())
        .toList();
  }

  private static String few(
      List<ReportedTest> tests, Function<ReportedTest, String> part, String noun) {
    List<String> names =
        tests.stream().map(part).filter(name -> !name.isEmpty()).distinct().toList();
    return names.size() > 2 ? FigureText.count(names.size(), noun) : String.join(", ", names);
  }
}
