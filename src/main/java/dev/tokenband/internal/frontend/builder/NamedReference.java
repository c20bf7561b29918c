package dev.tokenband.internal.frontend.builder;

import static java.util.Objects.requireNonNull;

import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.LlamaServer;
import dev.tokenband.OpenAiServer;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.run.compare.ComparisonPlan;
import dev.tokenband.internal.support.Words;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The reference that a comparison's annotation names. Its attributes are those of the servers' own
 * annotations, so it is the server under test with some of them replaced.
 */
final class NamedReference {
  /** Each says what to run, so they are one choice. */
  private static final List<String> CHOICES =
      List.of("binary", "release", "url", "command", "image");

  private static final List<String> DETAILS =
      List.of("model", "stopCommand", "containerArgs", "args", "env");

  /** Here an empty list means none, and only the default stands for "the same". */
  private static final Set<String> MAY_BE_NONE = Set.of("containerArgs", "args", "env");

  private final Placeholders placeholders;
  private final Map<String, Object> given = new LinkedHashMap<>();
  private final String choice;

  NamedReference(Annotation comparison, Placeholders placeholders) {
    this.placeholders = placeholders;
    Map<String, Object> values = AnnotationInstances.valuesOf(comparison);
    Stream.concat(CHOICES.stream(), DETAILS.stream())
        .filter(name -> isGiven(name, requireNonNull(values.get(name))))
        .forEach(name -> given.put(name, values.get(name)));
    List<String> chosen = CHOICES.stream().filter(given::containsKey).toList();
    Require.that(
        chosen.size() < 2,
        "@%s names its reference by %s. They are one choice: keep one."
            .formatted(
                comparison.annotationType().getSimpleName(), String.join(" and by ", chosen)));
    choice = chosen.isEmpty() ? "" : chosen.get(0);
  }

  private boolean isGiven(String name, Object value) {
    return MAY_BE_NONE.contains(name)
        ? !List.of((String[]) value).equals(List.of(ExpectNoSlowerThan.SAME))
        : !expanded(value).isEmpty();
  }

  private List<String> expanded(Object value) {
    return value instanceof String[] words
        ? placeholders.words(words)
        : Stream.of(placeholders.text((String) value)).filter(text -> !text.isEmpty()).toList();
  }

  /** The annotation that would declare it as a server under test. */
  Annotation asServer(Annotation underTest, ServerPlan planned) {
    Class<? extends Annotation> kind =
        switch (choice) {
          case "binary", "release" -> LlamaServer.class;
          case "url", "command" -> OpenAiServer.class;
          default -> underTest.annotationType();
        };
    Require.that(
        kind == OpenAiServer.class || !given.containsKey("stopCommand"),
        "The reference has a stopCommand but no command. Remove it, or give the command.");
    Map<String, Object> values = AnnotationInstances.valuesOf(underTest);
    values.keySet().removeIf(name -> !inherits(name, kind == underTest.annotationType(), planned));
    values.putAll(given);
    return AnnotationInstances.of(kind, values);
  }

  private boolean inherits(String attribute, boolean sameKind, ServerPlan underTest) {
    boolean started = !choice.equals("url");
    return switch (attribute) {
      case "startupSeconds" -> true;
      case "label" -> false;
      case "model", "apiKeyEnv" -> sameKind;
      case "args", "env" -> sameKind && started;
      case "containerArgs" -> choice.isEmpty() || choice.equals("image");
      // Beside a command or an image, it says only where that will listen.
      case "url" -> choice.isEmpty() || (sameKind && !underTest.attached());
      default -> choice.isEmpty();
    };
  }

  ComparisonPlan.Naming naming() {
    return switch (choice) {
      case "" -> ComparisonPlan.Naming.SETTINGS;
      case "binary" -> ComparisonPlan.Naming.OWN_BINARY;
      default -> ComparisonPlan.Naming.BUILD;
    };
  }

  /** Such as "release 8646" and "flags -t 2". Variables that both sides have alike are left out. */
  List<String> inWords(ServerPlan reference, ServerPlan underTest) {
    List<String> variables =
        reference.env().keySet().stream()
            .filter(key -> !Objects.equals(reference.env().get(key), underTest.env().get(key)))
            .toList();
    List<String> parts = new ArrayList<>();
    given.forEach(
        (name, value) -> {
          List<String> words =
              name.equals("env") ? variables : reference.secrets().mask(expanded(value));
          String noun = name.equals("args") ? "flags" : name;
          if (words.isEmpty() && name.equals("env") && !reference.env().isEmpty()) {
            if (!reference.env().equals(underTest.env()) || given.size() == 1) {
              parts.add(
                  reference.env().equals(underTest.env()) ? "the same env" : "fewer variables");
            }
          } else if (words.isEmpty()) {
            parts.add("no " + noun);
          } else if (value instanceof String) {
            parts.add(name.equals("url") ? words.get(0) : noun + " " + words.get(0));
          } else if (!name.equals("stopCommand")) {
            parts.add(
                noun + " " + (name.equals("env") ? String.join(", ", words) : Words.join(words)));
          }
        });
    return parts;
  }
}
