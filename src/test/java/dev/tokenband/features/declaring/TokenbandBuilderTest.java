package dev.tokenband.features.declaring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.tokenband.Context;
import dev.tokenband.LlamaServer;
import dev.tokenband.Options;
import dev.tokenband.Receipt;
import dev.tokenband.Results;
import dev.tokenband.SharedServer;
import dev.tokenband.Sweep;
import dev.tokenband.Tokenband;
import dev.tokenband.TokenbandAssertions;
import dev.tokenband.internal.frontend.builder.Declaration;
import dev.tokenband.internal.frontend.builder.TestFolders;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import java.lang.annotation.Annotation;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokenbandBuilderTest {
  @TempDir Path output;

  private Tokenband test(String name) {
    return Tokenband.test(name).set("tokenband.output", output.toString());
  }

  private Tokenband onRealServer() {
    return test("speed")
        .set("tokenband.binary", RealServer.binary().executable().toString())
        .set("layers", "1")
        .llamaServer(
            server -> server.model("synthetic:dense,width=64,layers=${layers}").args("-t 1"))
        .context(64)
        .workload(workload -> workload.tokens(32));
  }

  @Test
  @NeedsServer
  void aMetBandPassesAndAMissedOneFailsInTheAnnotationsWords() {
    Receipt fine = onRealServer().expectBand(1, 1e7).run();
    TokenbandAssertions.assertThat(fine).passed().decodeAt(64).isGreaterThan(1);

    Receipt slow = onRealServer().expectBand(1e8, 1e9).run();
    assertThatThrownBy(() -> TokenbandAssertions.assertThat(slow).passed())
        .isInstanceOf(AssertionError.class)
        .hasMessageStartingWith("REGRESSION decode at 64: ");
    assertThat(output.resolve("index.html")).content().contains("speed");
  }

  @Test
  void aWrongDeclarationThrowsAndLeavesARedReceipt() {
    assertThatThrownBy(() -> test("../wrong").llamaServer(server -> {}).expectBand(59, 31).run())
        .hasMessageContaining("reversed");

    Receipt left =
        Results.read(output.resolve(TestFolders.safeName("../wrong")).resolve("receipt.json"));
    assertThat(left.path().normalize()).startsWith(output);
    assertThatThrownBy(() -> TokenbandAssertions.assertThat(left).passed())
        .hasMessageContaining("reversed");
  }

  @Test
  void aMissingOrNullAttributeIsNamed() {
    assertThatThrownBy(() -> test("a").expectFasterThan(reference -> {}))
        .hasMessageContaining("@ExpectFasterThan needs its by");
    assertThatThrownBy(() -> test("a").openAiServer(server -> server.url(null)))
        .hasMessageContaining("url is null");
  }

  @Test
  void anotherToolsFileNeverPassed() {
    Receipt foreign = Results.read(Path.of("fixtures", "records", "registry-sweep.json"));

    assertThatThrownBy(() -> TokenbandAssertions.assertThat(foreign).passed())
        .hasMessageStartingWith("VOID");
  }

  @Test
  void itCanSayAllThatTheAnnotationsCan() throws ReflectiveOperationException {
    List<Class<? extends Annotation>> annotations =
        new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("dev.tokenband")
                .stream()
                .filter(type -> type.isAnnotation() && type.isTopLevelClass())
                .<Class<? extends Annotation>>map(
                    type -> type.reflect().asSubclass(Annotation.class))
                .filter(Declaration::accepts)
                .filter(type -> type != Context.class && type != SharedServer.class)
                .toList();

    assertThat(annotations).contains(LlamaServer.class, Sweep.class);
    for (Class<? extends Annotation> type : annotations) {
      String name = type.getSimpleName();
      Class<?> options = Class.forName(Options.class.getName() + "$Of" + name);
      Tokenband.class.getMethod(
          Character.toLowerCase(name.charAt(0)) + name.substring(1), Consumer.class);
      assertThat(
              Arrays.stream(options.getMethods())
                  .map(method -> method.getName() + method.getParameterTypes()[0]))
          .containsExactlyInAnyOrderElementsOf(
              Arrays.stream(type.getDeclaredMethods())
                  .map(method -> method.getName() + method.getReturnType())
                  .toList());
    }
  }
}
