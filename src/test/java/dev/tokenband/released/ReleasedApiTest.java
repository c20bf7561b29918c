package dev.tokenband.released;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.ExpectFasterThan;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.frontend.builder.DefinitionReader;
import dev.tokenband.internal.frontend.builder.Placeholders;
import dev.tokenband.internal.run.cause.CauseCheck;
import dev.tokenband.internal.run.check.Check;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/** What the pom's API check leaves open: changed defaults, and new members that have none. */
class ReleasedApiTest {
  private static final Path JAR = Path.of("fixtures/api/tokenband-0.2.0-api.jar");

  @Test
  void annotationsKeepTheirDefaultsAndDemandNothingNew() throws Exception {
    // With no parent, the loader finds the released classes instead of today's.
    try (URLClassLoader released = new URLClassLoader(new URL[] {JAR.toUri().toURL()}, null)) {
      assertThat(classNames()).contains(LlamaServer.class.getName());
      for (String name : classNames()) {
        Class<?> now = Class.forName(name);
        if (now.isAnnotation()) {
          Class<?> then = released.loadClass(name);
          Set<String> kept = new HashSet<>(withDefaults(now));
          // A comparison must know whether metrics were named. The next test pins what it then
          // judges.
          if ((now == ExpectNoSlowerThan.class || now == ExpectFasterThan.class)
              && kept.remove("metrics[[]]")) {
            kept.add("metrics[[DECODE]]");
          }
          assertThat(kept).as(name).containsAll(withDefaults(then));
          assertThat(withoutDefaults(now)).as(name).isSubsetOf(withoutDefaults(then));
        }
      }
    }
  }

  @Test
  void aComparisonWithoutDetectStillLooksForFivePercent() {
    Tokenband test =
        Tokenband.test("a").llamaServer(server -> {}).expectNoSlowerThan(reference -> {});
    List<Check> checks =
        new DefinitionReader(test.declaration(), Settings.from(Map.of()), Placeholders.none())
            .read(secrets -> new TestIdentity("a", "", Path.of("unused"), ""), false)
            .checks();

    assertThat(((CauseCheck) checks.get(checks.size() - 1)).plan().questions())
        .isEqualTo(
            Map.of(Metric.DECODE, Question.noSlower(0.05), Metric.TTFT_MS, Question.NO_LONG_WAIT));
  }

  private static List<String> classNames() throws IOException {
    try (ZipFile jar = new ZipFile(JAR.toFile())) {
      return jar.stream()
          .map(ZipEntry::getName)
          .filter(name -> !name.matches(".*(package-info|\\$\\d+)\\.class"))
          .map(name -> name.replace(".class", "").replace('/', '.'))
          .toList();
    }
  }

  private static Set<String> withDefaults(Class<?> type) {
    return Arrays.stream(type.getDeclaredMethods())
        .filter(method -> method.getDefaultValue() != null)
        .map(
            method ->
                method.getName() + Arrays.deepToString(new Object[] {method.getDefaultValue()}))
        .collect(Collectors.toSet());
  }

  private static Set<String> withoutDefaults(Class<?> type) {
    return Arrays.stream(type.getDeclaredMethods())
        .filter(method -> Modifier.isAbstract(method.getModifiers()))
        .filter(method -> method.getDefaultValue() == null)
        .map(Method::toString)
        .collect(Collectors.toSet());
  }
}
