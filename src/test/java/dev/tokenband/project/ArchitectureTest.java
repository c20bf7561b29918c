package dev.tokenband.project;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.tokenband.DraftHead;
import dev.tokenband.Fence;
import dev.tokenband.Metric;
import dev.tokenband.Placement;
import dev.tokenband.Receipt;
import dev.tokenband.Server;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.OpenAiPlan;
import dev.tokenband.internal.server.llama.FlagTable;
import dev.tokenband.internal.server.llama.LlamaLauncher;
import dev.tokenband.internal.server.llama.RunningLlama;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.internal.support.Programs;
import java.io.File;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import org.apiguardian.api.API;
import org.junit.jupiter.api.Test;

/** The layers of docs/architecture.md. */
class ArchitectureTest {
  private static final String INTERNAL = "dev.tokenband.internal.";
  private static final List<String> LOWEST_FIRST =
      List.of(
          "support",
          "support.http",
          "core.plan",
          "core.result",
          "core.stats",
          "server.log",
          "core.judge",
          "host.fence",
          "host.telemetry",
          "host.container",
          "results.receipt",
          "results.write",
          "results.read",
          "server.client",
          "server.launch",
          "server.openai",
          "server.llama.gguf",
          "server.llama.install",
          "server.llama",
          "server",
          "measure.requestfile",
          "measure.scenario",
          "measure.metric",
          "measure.load",
          "measure",
          "results.report",
          "run.check",
          "run.threshold",
          "run.answers",
          "run.baseline",
          "run.compare",
          "run.sweep",
          "run.checkup",
          "run.cause",
          "run",
          "frontend.builder",
          "frontend.junit",
          "frontend.yaml",
          "frontend.cli");
  private static final Class<?>[] BOTTOM = {
    Receipt.class, Server.class, Metric.class, Fence.class, DraftHead.class, Placement.class
  };
  private static final JavaClasses MAIN =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.tokenband");

  @Test
  void everyInternalPackageHasItsPlaceAndIsMarkedInternal() {
    assertThat(MAIN.getPackage("dev.tokenband.internal").getSubpackagesInTree())
        .filteredOn(each -> !each.getClasses().isEmpty())
        .allMatch(each -> each.getAnnotationOfType(API.class).status() == API.Status.INTERNAL)
        .extracting(each -> each.getName().substring(INTERNAL.length()))
        .containsExactlyInAnyOrderElementsOf(LOWEST_FIRST);
  }

  @Test
  void aPackageUsesOnlyThoseBelowIt() {
    for (int i = 0; i < LOWEST_FIRST.size() - 1; i++) {
      String[] above =
          LOWEST_FIRST.stream().skip(i + 1).map(name -> INTERNAL + name).toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage(INTERNAL + LOWEST_FIRST.get(i))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(above)
          .check(MAIN);
    }
  }

  @Test
  void theBottomLayerImportsNothingInternal() {
    noClasses()
        .that()
        .belongToAnyOf(BOTTOM)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(INTERNAL + ".")
        .check(MAIN);
  }

  @Test
  void onlyTheJUnitAdapterKnowsJUnit() {
    noClasses()
        .that()
        .resideInAPackage(INTERNAL + ".")
        .and()
        .resideOutsideOfPackage(INTERNAL + "frontend.junit")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.junit..", "org.opentest4j..", "org.assertj..")
        .check(MAIN);
  }

  @Test
  void scenariosLoadsAndRecordersKnowNoCheckAndNoKindOfServer() {
    noClasses()
        .that()
        .resideInAPackage(INTERNAL + "measure.*")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            INTERNAL + "core.judge", INTERNAL + "server.llama..", INTERNAL + "server.openai")
        .check(MAIN);
    noClasses()
        .that()
        .resideInAPackage(INTERNAL + "measure.metric")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(INTERNAL + "measure.scenario")
        .check(MAIN);
  }

  @Test
  void onlyServersAndTheirReaderKnowTheKindsOfServer() {
    noClasses()
        .that()
        .resideOutsideOfPackages(INTERNAL + "server..", INTERNAL + "core.plan")
        .and()
        .doNotHaveSimpleName("ServerReader")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(
            LlamaPlan.class,
            OpenAiPlan.class,
            RunningLlama.class,
            LlamaLauncher.class,
            FlagTable.class)
        .check(MAIN);
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(MAIN.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
        .filteredOn(name -> !name.equals("package-info"))
        .doesNotHaveDuplicates();
  }

  @Test
  void onlyTheFrontEndsKnowTheAnnotations() {
    noClasses()
        .that()
        .resideInAPackage(INTERNAL + ".")
        .and()
        .resideOutsideOfPackage(INTERNAL + "frontend..")
        .should()
        .dependOnClassesThat(
            JavaClass.Predicates.resideInAPackage("dev.tokenband")
                .and(
                    not(JavaClass.Predicates.belongToAnyOf(BOTTOM))
                        .onResultOf(JavaClass::getBaseComponentType)))
        .check(MAIN);
  }

  @Test
  void onlyTheCommandLineKnowsPicocli() {
    noClasses()
        .that()
        .resideOutsideOfPackage(INTERNAL + "frontend.cli")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("picocli..")
        .check(MAIN);
  }

  @Test
  void judgesHaveNoFilesAndNoClock() {
    noClasses()
        .that()
        .resideInAnyPackage(INTERNAL + "core.judge", INTERNAL + "core.stats")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(
            Files.class,
            File.class,
            System.class,
            Instant.class,
            Disk.class,
            KernelFiles.class,
            Programs.class)
        .check(MAIN);
  }

  @Test
  void everyPublicTypeIsMarked() {
    classes()
        .that()
        .resideInAPackage("dev.tokenband")
        .and()
        .arePublic()
        .and()
        .areTopLevelClasses()
        .should()
        .beAnnotatedWith(API.class)
        .check(MAIN);
  }
}
