import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Fails if Surefire skipped a test that is not expected to skip. Arguments: LIST REPORT_FOLDER. */
final class SkipCheck {
  private SkipCheck() {}

  public static void main(String[] args) throws Exception {
    List<Pattern> expected =
        Files.readAllLines(Path.of(args[0])).stream()
            .map(String::strip)
            .filter(line -> !line.isEmpty() && !line.startsWith("#"))
            .map(Pattern::compile)
            .toList();
    List<Path> reports = reportsIn(Path.of(args[1]));
    if (reports.isEmpty()) {
      System.err.println("There is no test report in " + args[1] + ". Run the tests first.");
      System.exit(2);
    }
    int unexpected = 0;
    for (Path report : reports) {
      for (String skip : skipsIn(report)) {
        boolean known = expected.stream().anyMatch(pattern -> pattern.matcher(skip).find());
        System.out.println((known ? "expected skip: " : "UNEXPECTED SKIP: ") + skip);
        unexpected += known ? 0 : 1;
      }
    }
    if (unexpected > 0) {
      System.err.printf(
          "Unexpected skips: %d. Give those tests what they need, or list them in %s.%n",
          unexpected, args[0]);
      System.exit(1);
    }
  }

  private static List<Path> reportsIn(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.getFileName().toString().matches("TEST-.*\\.xml"))
          .sorted()
          .toList();
    }
  }

  /** Each as "package.Class#method: reason". */
  private static List<String> skipsIn(Path report) throws Exception {
    NodeList found =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(report.toFile())
            .getElementsByTagName("skipped");
    List<String> skips = new ArrayList<>();
    for (int i = 0; i < found.getLength(); i++) {
      Element skip = (Element) found.item(i);
      Element test = (Element) skip.getParentNode();
      // A disabled test has a message, and an aborted one a stack trace that begins with its
      // reason.
      String reason =
          skip.hasAttribute("message") ? skip.getAttribute("message") : skip.getTextContent();
      skips.add(
          "%s#%s: %s"
              .formatted(
                  test.getAttribute("classname").replace("(server-tier)", ""),
                  test.getAttribute("name"),
                  reason.strip().lines().findFirst().orElse("")));
    }
    return skips;
  }
}
