package dev.tokenband.internal.results.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.samskivert.mustache.Escapers;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import com.samskivert.mustache.Template;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Numbers;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.StringReader;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The HTML page, as the templates beside this class see it. It holds no script. */
record HtmlPage(
    ReportContent content, List<ReceiptCard> tests, List<Trend> trends, List<FileCard> files) {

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
          // Mustache turns a section's value into text to see if it is empty, which is slow for
          // a whole drawing. No record is ever printed, so any word will do.
          .withFormatter(value -> value instanceof Record ? "record" : String.valueOf(value))
          .withEscaper(HtmlPage::escape)
          .withLoader(name -> new StringReader(source(name)))
          .compile(source("page.html"));

  record Group(DisplayStatus status, List<ReceiptCard> cards) {
    int size() {
      return cards.size();
    }
  }

  static void write(ReportContent content, Path file) {
    HtmlPage page = of(content);
    Disk.replace(
        file,
        out -> {
          Writer writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
          try {
            TEMPLATE.execute(page, writer);
          } catch (MustacheException e) {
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
    return new HtmlPage(
        content, cards, trends, content.files().stream().map(FileCard::of).toList());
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

  List<ReceiptCard> failures() {
    return tests.stream().filter(card -> !card.test().passed()).toList();
  }

  List<ReceiptCard> passes() {
    return tests.stream().filter(card -> card.test().passed()).toList();
  }

  List<Group> counts() {
    return byStatus(tests);
  }

  /** Every failure by its status, where there are several. */
  List<Group> glance() {
    return failures().size() < 2 ? List.of() : byStatus(failures());
  }

  private static List<Group> byStatus(List<ReceiptCard> cards) {
    return Stream.of(DisplayStatus.values())
        .map(
            status ->
                new Group(
                    status, cards.stream().filter(card -> card.test().status() == status).toList()))
        .filter(group -> group.size() > 0)
        .toList();
  }

  List<MatrixGrid> matrices() {
    return MatrixGrid.all(tests);
  }

  boolean crowded() {
    return failures().size() > MOST_AT_A_GLANCE;
  }

  List<String> sharedWarnings() {
    return content.sharedWarnings().entrySet().stream()
        .map(warning -> Numbers.count(warning.getValue(), "test") + ": " + warning.getKey())
        .toList();
  }

  /** The steps of all trends that matter most. */
  List<TrendChange> latestChanges() {
    return Trend.changes(trends).stream().limit(MOST_CHANGES_ON_TOP).toList();
  }

  int olderChanges() {
    return Trend.changes(trends).size() - latestChanges().size();
  }

  boolean fewTrends() {
    return trends.size() <= MOST_AT_A_GLANCE;
  }

  /** The line under the headline: the latest time, and the machines, builds and models. */
  List<String> context() {
    Optional<Instant> latest =
        content.tests().stream().map(ReportedTest::started).max(Comparator.naturalOrder());
    return Stream.of(
            latest.map(FigureText::time).orElse(""),
            namedOrCounted(ReportedTest::machine, "machine"),
            namedOrCounted(test -> test.build().isEmpty() ? "" : "build " + test.build(), "build"),
            namedOrCounted(ReportedTest::model, "model"))
        .filter(part -> !part.isEmpty())
        .toList();
  }

  private String namedOrCounted(Function<ReportedTest, String> part, String noun) {
    List<String> names =
        content.tests().stream().map(part).filter(name -> !name.isEmpty()).distinct().toList();
    return names.size() > 2 ? Numbers.count(names.size(), noun) : String.join(", ", names);
  }
}
