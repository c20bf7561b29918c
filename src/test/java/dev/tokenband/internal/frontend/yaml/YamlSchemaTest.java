package dev.tokenband.internal.frontend.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.frontend.builder.Declaration;
import dev.tokenband.internal.frontend.builder.TestRequest;
import dev.tokenband.internal.support.Json;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

/** The schema, the reader and the annotations agree. */
class YamlSchemaTest {
  private static final Schema SCHEMA =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(YamlSchema.text());

  @TempDir Path folder;

  /** The examples, the blocks of the manual, and a file with each kind of test. */
  static List<String> validFiles() throws IOException {
    List<String> texts = new ArrayList<>();
    try (Stream<Path> examples = Files.list(Path.of("examples"))) {
      for (Path file : examples.sorted().toList()) {
        texts.add(Files.readString(file));
      }
    }
    for (String page : List.of("yaml", "guides/nightly", "guides/slo", "guides/tune-flags")) {
      Pattern.compile("(?s)```yaml\n(.*?)```")
          .matcher(Files.readString(Path.of("docs", page + ".md")))
          .results()
          .forEach(block -> texts.add(block.group(1)));
    }
    texts.add(Files.readString(Path.of("fixtures/every-kind.yaml")));
    texts.add("{llamaServer: {model: 'synthetic:tiny'}, tests: {all: {checkup: True}}}");
    return texts;
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("validFiles")
  void aValidFileMeetsTheSchemaAndDefinesItsTests(String text) throws IOException {
    Function<String, Optional<String>> parameters =
        key -> Optional.of("synthetic:tiny").filter(model -> key.equals("model"));

    assertThat(SCHEMA.validate(Json.line(new Yaml().<Object>load(text)), InputFormat.JSON))
        .isEmpty();
    assertThat(
            YamlSuite.read(
                Files.writeString(folder.resolve("gate.yaml"), text), parameters, Set.of()))
        .isNotEmpty()
        .allSatisfy(
            test ->
                assertThat(
                        new TestRequest(
                                test.declared(),
                                Map.of("tokenband.output", folder.toString()),
                                parameters,
                                (output, used, secrets) ->
                                    new TestIdentity(test.name(), "", output, ""))
                            .define(false)
                            .checks())
                    .isNotEmpty());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'expectBnad': [1, 2]}",
        "{'workload': {'token': 3}}",
        "{'context': 'many'}",
        "{'expectDraftHead': 'maybe'}",
        "{'sharedServer': true}"
      })
  void theSchemaMarksAMistake(String test) {
    assertThat(
            SCHEMA.validate(
                ("{'tests': {'a': " + test + "}}").replace('\'', '"'), InputFormat.JSON))
        .isNotEmpty();
  }

  @Test
  void everyAnnotationIsAKey() {
    assertThat(YamlVocabulary.annotations(true).values())
        .containsExactlyInAnyOrderElementsOf(
            new ClassFileImporter()
                    .withImportOption(new ImportOption.DoNotIncludeTests())
                    .importPackages("dev.tokenband")
                    .stream()
                    .filter(type -> type.isAnnotation() && type.isTopLevelClass())
                    .<Class<? extends Annotation>>map(
                        type -> type.reflect().asSubclass(Annotation.class))
                    .filter(Declaration::accepts)
                    .toList());
  }
}
