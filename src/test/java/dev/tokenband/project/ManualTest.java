package dev.tokenband.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.plan.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.commons.support.ReflectionSupport;

/** The manual's Java is compiled code, and its links lead somewhere. */
class ManualTest {
  private static final Pattern JAVA_BLOCK = Pattern.compile("(?s)```java\n(.*?)```");
  private static final Pattern LOCAL_LINK =
      Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");

  private static final StringBuilder COMPILED = new StringBuilder();

  static List<Path> pages() throws IOException {
    return Stream.concat(Stream.of(Path.of("README.md")), files("docs", ".md").stream()).toList();
  }

  private static List<Path> files(String folder, String suffix) throws IOException {
    try (Stream<Path> files = Files.walk(Path.of(folder))) {
      return files.filter(file -> file.toString().endsWith(suffix)).toList();
    }
  }

  private static String dense(String code) {
    // An example is kept from Surefire by its name, or by being a static nested class.
    return code.replaceAll("(?m)^import .*|static (?=class)", "")
        .replace("Example {", "Test {")
        .replaceAll("\\s+", "");
  }

  @BeforeAll
  static void readTheCompiledFiles() throws IOException {
    for (String folder : List.of("src/test/java/dev/tokenband/examples", "benchmarks")) {
      for (Path source : files(folder, ".java")) {
        COMPILED.append(dense(Files.readString(source)));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyJavaBlockStandsInACompiledFile(Path page) throws IOException {

    assertThat(JAVA_BLOCK.matcher(Files.readString(page)).results().map(block -> block.group(1)))
        .filteredOn(block -> COMPILED.indexOf(dense(block)) < 0)
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkLeadsSomewhere(Path page) throws IOException {
    for (MatchResult link : LOCAL_LINK.matcher(Files.readString(page)).results().toList()) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      assertThat(target).exists();
      if (link.group(2) != null) {
        assertThat(Files.readAllLines(target).stream().filter(line -> line.startsWith("#")))
            .map(
                heading ->
                    heading
                        .replaceAll("^#+ |[^\\w -]", "")
                        .replace(' ', '-')
                        .toLowerCase(Locale.ROOT))
            .as("the headings of %s", target)
            .contains(link.group(2));
      }
    }
  }

  @Test
  void theReferenceNamesEveryAttributeAndSetting() throws IOException {
    assertThat(Files.readString(Path.of("docs/annotations.md")))
        .contains(Settings.KEYS)
        .contains(
            annotations().stream()
                .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
                .map(each -> "`" + each.getName() + "`")
                .toList());
  }

  @ParameterizedTest
  @MethodSource("annotations")
  void everyAnnotationsJavadocShowsItInUse(Class<?> annotation) throws IOException {
    String name = annotation.getSimpleName();
    assertThat(Files.readString(Path.of("src/main/java/dev/tokenband", name + ".java")))
        .containsPattern("(?s)<pre>\\{@code.*@" + name + "\\b.*}</pre>");
  }

  static List<Class<?>> annotations() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/main/java/dev/tokenband"))) {
      return files
          .map(file -> "dev.tokenband." + file.getFileName().toString().replace(".java", ""))
          .<Class<?>>flatMap(name -> ReflectionSupport.tryToLoadClass(name).toOptional().stream())
          .filter(Class::isAnnotation)
          .toList();
    }
  }
}
