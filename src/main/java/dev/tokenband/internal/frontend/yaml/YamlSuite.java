package dev.tokenband.internal.frontend.yaml;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Tokenband;
import dev.tokenband.internal.frontend.builder.Declaration;
import dev.tokenband.internal.frontend.builder.Placeholders;
import java.lang.annotation.Annotation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Reads a YAML file of tests into the builder. Its top level acts as the class. */
public final class YamlSuite {
  private static final Set<String> ANNOTATION_KEYS = YamlVocabulary.annotations(true).keySet();
  private static final Pattern ANNOTATION =
      Pattern.compile("(?m)(^ {4,}@.*)|(?<![\\w@])@([A-Z])(\\w+)(?:\\(([^()]*)\\))?");

  private static final int MOST_CELLS = 1000;

  private final YamlDocument document;
  private final Function<String, Optional<String>> parameters;

  private YamlSuite(Path file, Function<String, Optional<String>> parameters) {
    document = new YamlDocument(file);
    this.parameters = parameters;
  }

  /** {@code givenKeys} are those that the user set for this file's placeholders. */
  public static List<YamlTest> read(
      Path file, Function<String, Optional<String>> parameters, Set<String> givenKeys) {
    YamlSuite suite = new YamlSuite(file, parameters);
    List<YamlTest> tests = suite.tests();
    suite.document.requirePlaceholders(givenKeys);
    return tests;
  }

  private List<YamlTest> tests() {
    Node root = document.root();
    Map<String, Node> top =
        document.mapping(root, "The top level", keys(true, YamlVocabulary.TESTS));
    Node tests = top.get(YamlVocabulary.TESTS);
    if (!(tests instanceof MappingNode named) || named.getValue().isEmpty()) {
      throw document.error(
          requireNonNullElse(tests, root),
          "There is no test. Put each under tests:, by its name, as in \"decode: {context: 512}\".");
    }
    List<YamlTest> all = new ArrayList<>();
    document
        .mapping(tests, YamlVocabulary.TESTS, null)
        .forEach((name, node) -> all.addAll(cellsOf(name, node, top)));
    return all;
  }

  private static Set<String> keys(boolean topLevel, String further) {
    Set<String> keys = new TreeSet<>(YamlVocabulary.annotations(topLevel).keySet());
    keys.add(further);
    return keys;
  }

  private List<YamlTest> cellsOf(String name, Node node, Map<String, Node> top) {
    Map<String, Node> own =
        YamlDocument.isEmpty(node)
            ? Map.of()
            : document.mapping(node, "The test " + name, keys(false, YamlVocabulary.MATRIX));
    if (own.isEmpty() && keys(true, YamlVocabulary.MATRIX).contains(name)) {
      throw document.error(
          node,
          "%s stands where a test's name belongs, so it would have no effect. Indent it under a test, or give the test another name."
              .formatted(name));
    }
    Node matrix = own.get(YamlVocabulary.MATRIX);
    List<YamlTest> cells = new ArrayList<>();
    for (List<String> arguments :
        matrix == null ? List.of(List.<String>of()) : combinations(matrix)) {
      Tokenband builder = Tokenband.test(name);
      Placeholders placeholders = new Placeholders(parameters, arguments);
      annotations(own, placeholders).forEach(builder::with);
      Declaration declared = builder.declaration();
      declared.inherit(annotations(top, placeholders));
      declared.setArguments(arguments);
      // An argument may also have gone into a number, which is expanded by now.
      if (!placeholders.readAnArgument()) {
        declared.warnOfUnusedArguments();
      }
      cells.add(
          new YamlTest(
              name,
              matrix == null ? "" : String.valueOf(cells.size() + 1),
              arguments,
              document.placeOf(node),
              declared));
    }
    return cells;
  }

  private List<Annotation> annotations(Map<String, Node> entries, Placeholders placeholders) {
    YamlAnnotations reader = new YamlAnnotations(document, placeholders);
    Map<Object, String> keyBySlot = new HashMap<>();
    List<Annotation> read = new ArrayList<>();
    YamlVocabulary.annotations(true)
        .forEach(
            (key, type) -> {
              Node node = entries.get(key);
              if (node != null) {
                String rival = keyBySlot.put(Declaration.slotOf(type), key);
                if (rival != null) {
                  throw document.error(
                      node, rival + " and " + key + " are alternatives. Keep one of them.");
                }
                read.addAll(reader.read(key, type, node));
              }
            });
    return read;
  }

  /** Every combination of one value from each axis. */
  private List<List<String>> combinations(Node matrix) {
    List<List<String>> rows = List.of(List.of());
    for (Node axis : document.list(matrix)) {
      if (!(axis instanceof SequenceNode values) || values.getValue().isEmpty()) {
        throw document.error(
            axis,
            "A matrix is a list of axes, and each axis a list of values, as in [[a, b], [1, 2]].");
      }
      if ((long) rows.size() * values.getValue().size() > MOST_CELLS) {
        throw document.error(
            axis, "The matrix has more than " + MOST_CELLS + " cells. Leave out some values.");
      }
      List<String> texts =
          values.getValue().stream()
              .map(value -> document.scalar(value, "An axis's entry"))
              .toList();
      rows =
          rows.stream()
              .flatMap(
                  row ->
                      texts.stream()
                          .map(text -> Stream.concat(row.stream(), Stream.of(text)).toList()))
              .toList();
    }
    if (rows.get(0).isEmpty()) {
      throw document.error(matrix, "The matrix has no axis. Give one, or leave it out.");
    }
    return rows;
  }

  /**
   * The text with each annotation written as its key. A whole test to paste, which is indented,
   * stays Java.
   */
  public static String inItsTerms(String text) {
    return ANNOTATION
        .matcher(text)
        .replaceAll(
            found -> {
              String key =
                  found.group(1) != null
                      ? ""
                      : found.group(2).toLowerCase(Locale.ROOT) + found.group(3);
              return Matcher.quoteReplacement(
                  ANNOTATION_KEYS.contains(key) ? key + valueOf(found.group(4)) : found.group());
            });
  }

  private static String valueOf(@Nullable String attributes) {
    if (attributes == null) {
      return "";
    }
    String plain =
        attributes.replaceAll("\\b[A-Z]\\w+\\.(?=[A-Z])", "").replace('{', '[').replace('}', ']');
    return plain.contains(" = ") ? ": {" + plain.replace(" = ", ": ") + "}" : ": " + plain;
  }
}
