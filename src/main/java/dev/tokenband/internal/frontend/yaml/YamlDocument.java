package dev.tokenband.internal.frontend.yaml;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.frontend.builder.Placeholders;
import dev.tokenband.internal.support.TextDecoding;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A YAML file as a tree of text with line numbers. Nothing in it is ever made into an object. */
final class YamlDocument {
  private static final int LARGEST_BYTES = 1 << 20;
  private static final int DEEPEST = 50;

  private final Path file;
  private final Set<String> placeholderKeys = new LinkedHashSet<>();

  YamlDocument(Path file) {
    this.file = file;
  }

  Node root() {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    try {
      String text = text();
      scan(new Yaml(options).parse(new StringReader(text)));
      Node root = new Yaml(options).compose(new StringReader(text));
      Require.that(root != null, name() + " is empty. Write a gate with the init command.");
      return requireNonNull(root);
    } catch (MarkedYAMLException e) {
      // Its own message would quote the line, which may hold a key.
      throw new TokenbandException(
          "%s:%d: This is not valid YAML: %s. Indent with spaces, and put quotes around text that starts with ! or holds ${...} inside brackets."
              .formatted(
                  name(),
                  e.getProblemMark().getLine() + 1,
                  (e.getContext() == null ? "" : e.getContext() + ", ") + e.getProblem()));
    } catch (YAMLException e) {
      throw new TokenbandException(
          name() + " cannot be read as YAML: " + e.getMessage() + ". Correct it.");
    }
  }

  /**
   * Notes the placeholders, and refuses a mapping that SnakeYAML would merge into itself for ever.
   */
  private void scan(Iterable<Event> events) {
    Deque<String> openAnchors = new ArrayDeque<>();
    for (Event event : events) {
      if (event instanceof ScalarEvent scalar) {
        placeholderKeys.addAll(Placeholders.keysIn(scalar.getValue()));
      } else if (event instanceof CollectionStartEvent start) {
        openAnchors.push(requireNonNullElse(start.getAnchor(), ""));
        Require.that(
            openAnchors.size() <= DEEPEST,
            "%s:%d: Lists and keys are nested more than %d deep. Check the brackets."
                .formatted(name(), start.getStartMark().getLine() + 1, DEEPEST));
      } else if (event instanceof CollectionEndEvent) {
        openAnchors.pop();
      } else if (event instanceof AliasEvent alias) {
        Require.that(
            !openAnchors.contains(alias.getAnchor()),
            "%s:%d: *%s stands inside its own anchor. Remove it."
                .formatted(name(), alias.getStartMark().getLine() + 1, alias.getAnchor()));
      }
    }
  }

  /** Call it after {@link #root}. A mistyped option would leave a default in place, unseen. */
  void requirePlaceholders(Collection<String> keys) {
    for (String key : keys) {
      Require.that(
          placeholderKeys.contains(key),
          "%s has no placeholder ${%s}, so -D%2$s would change nothing. %s"
              .formatted(name(), key, suggestion(key, placeholderKeys)));
    }
  }

  private String text() {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(LARGEST_BYTES + 1);
      Require.that(
          bytes.length <= LARGEST_BYTES,
          name() + " is larger than 1 MiB. Name a YAML file of tests.");
      return TextDecoding.text(bytes, CodingErrorAction.REPORT);
    } catch (CharacterCodingException e) {
      throw new TokenbandException(name() + " is not UTF-8. Save it as UTF-8.", e);
    } catch (IOException e) {
      throw TokenbandException.cannot("read " + name(), e);
    }
  }

  private String name() {
    return UserPaths.shown(file);
  }

  TokenbandException error(Node at, String message) {
    return new TokenbandException(placeOf(at) + ": " + message);
  }

  String placeOf(Node node) {
    return name() + ":" + (node.getStartMark().getLine() + 1);
  }

  static boolean isEmpty(Node node) {
    return node.getTag().equals(Tag.NULL);
  }

  /** The text as it was typed, so that "off" and "086" keep their spelling. */
  String scalar(Node node, String what) {
    refuseTag(node);
    if (node instanceof ScalarNode scalar && !isEmpty(node)) {
      return scalar.getValue();
    }
    throw error(node, what + " needs a single value. Give one, or leave it out.");
  }

  /** A single value counts as a list of one. */
  List<Node> list(Node node) {
    refuseTag(node);
    return node instanceof SequenceNode sequence ? sequence.getValue() : List.of(node);
  }

  /** The entries in order. {@code known} is null where any key will do. */
  Map<String, Node> mapping(Node node, String what, @Nullable Collection<String> known) {
    refuseTag(node);
    if (!(node instanceof MappingNode mapping)) {
      throw error(
          node,
          what
              + " needs keys with values"
              + (known == null || known.isEmpty()
                  ? "."
                  : ". Its keys are " + String.join(", ", known) + "."));
    }
    Map<String, Node> entries = new LinkedHashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      String key = scalar(entry.getKeyNode(), "A key");
      if (known != null && !known.contains(key)) {
        throw error(
            entry.getKeyNode(), what + " has no key \"" + key + "\". " + suggestion(key, known));
      }
      if (entries.put(key, entry.getValueNode()) != null) {
        throw error(
            entry.getKeyNode(),
            "The key \"" + key + "\" stands twice. Keep one; several bands go in a list.");
      }
    }
    return entries;
  }

  private void refuseTag(Node node) {
    if (!Tag.standardTags.contains(node.getTag())) {
      throw error(
          node,
          "YAML reads the ! here as a tag, and tags are not allowed. Put the text in quotes.");
    }
  }

  static String suggestion(String typed, Collection<String> known) {
    String start = typed.substring(0, Math.min(typed.length(), 100)).toLowerCase(Locale.ROOT);
    return known.stream()
        .min(
            Comparator.comparingInt(
                name ->
                    LevenshteinDistance.getDefaultInstance()
                        .apply(start, name.toLowerCase(Locale.ROOT))))
        .map(nearest -> "Did you mean " + nearest + "?")
        .orElse("Leave it out.");
  }
}
