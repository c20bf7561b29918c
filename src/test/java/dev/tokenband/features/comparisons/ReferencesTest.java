package dev.tokenband.features.comparisons;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.plan.ImagePlan;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.OpenAiPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.frontend.builder.DefinitionReader;
import dev.tokenband.internal.frontend.builder.Placeholders;
import dev.tokenband.internal.run.cause.CauseCheck;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.run.compare.ComparisonPlan;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What a reference takes from the server under test, and what is refused before anything starts.
 */
class ReferencesTest {
  @TempDir Path output;

  private static Tokenband vllm() {
    return Tokenband.test("a")
        .openAiServer(
            server ->
                server
                    .image("vllm:new")
                    .containerArgs("--gpus all")
                    .model("m")
                    .args("m --port {port}")
                    .env("A=1"));
  }

  private TestDefinition define(Tokenband test, Map<String, String> settings) {
    return new DefinitionReader(
            test.declaration(), Settings.from(settings), new Placeholders(key -> Optional.empty()))
        .read(secrets -> new TestIdentity("a", "", output, ""), false);
  }

  private ComparisonPlan comparison(Tokenband test) {
    List<Check> checks = define(test, Map.of()).checks();
    return ((CauseCheck) checks.get(checks.size() - 1)).plan();
  }

  private static OpenAiPlan api(
      String url,
      List<String> command,
      ImagePlan image,
      List<String> args,
      Map<String, String> env) {
    return new OpenAiPlan(
        url, "m", "", "", command, List.of(), image, args, env, Duration.ofMinutes(10));
  }

  @Test
  void anImageInheritsAllButItsName() {
    ComparisonPlan plan =
        comparison(
            vllm()
                .expectNoSlowerThan(reference -> reference.image("vllm:old").command("${unset:}")));

    assertThat(plan.reference())
        .isEqualTo(
            api(
                "",
                List.of(),
                new ImagePlan("vllm:old", List.of("--gpus", "all")),
                List.of("m", "--port", "{port}"),
                Map.of("A", "1")));
    assertThat(plan.against()).isEqualTo("image vllm:old");
  }

  @Test
  void aCommandInheritsArgsButNothingOfTheContainer() {
    ComparisonPlan plan =
        comparison(
            vllm()
                .expectFasterThan(reference -> reference.by(0.1).command("old/vllm serve").env()));

    assertThat(plan.reference())
        .isEqualTo(
            api(
                "",
                List.of("old/vllm", "serve"),
                ImagePlan.NONE,
                List.of("m", "--port", "{port}"),
                Map.of()));
    assertThat(plan.against()).isEqualTo("command old/vllm serve with no env");
  }

  @Test
  void anAttachedReferenceInheritsOnlyTheModel() {
    assertThat(
            comparison(vllm().expectNoSlowerThan(reference -> reference.url("http://localhost:1")))
                .reference())
        .isEqualTo(api("http://localhost:1", List.of(), ImagePlan.NONE, List.of(), Map.of()));
  }

  @Test
  void anotherKindOfServerInheritsNoFlags() {
    assertThat(
            comparison(vllm().expectNoSlowerThan(reference -> reference.release("8646")))
                .reference())
        .isEqualTo(
            new LlamaPlan(
                "",
                "8646",
                ImagePlan.NONE,
                "synthetic:dense",
                "",
                List.of(),
                Map.of(),
                Duration.ofMinutes(10)));
  }

  private static Tokenband image(String containerArgs, String args) {
    return Tokenband.test("a")
        .openAiServer(server -> server.image("vllm:new").containerArgs(containerArgs).args(args));
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        Arguments.of(
            vllm().expectNoSlowerThan(r -> r.image("a").command("b")),
            "by command and by image. They are one choice"),
        Arguments.of(
            vllm().expectNoSlowerThan(r -> r.binary("a").url("http://b")), "by binary and by url"),
        Arguments.of(
            vllm().expectNoSlowerThan(r -> r.url("http://b").args("-x")), "attached by its url"),
        Arguments.of(
            vllm().expectNoSlowerThan(r -> r.stopCommand("x")), "stopCommand but no command"),
        Arguments.of(
            vllm().expectNoSlowerThan(r -> r.release("8646").stopCommand("x")),
            "stopCommand but no command"),
        Arguments.of(
            Tokenband.test("a").llamaServer(s -> s.image("a").release("8646")),
            "Both release and image"),
        Arguments.of(
            Tokenband.test("a").llamaServer(s -> s.containerArgs("--gpus all")), "but no image"),
        Arguments.of(
            Tokenband.test("a").llamaServer(s -> s.image("--privileged")),
            "not the name of an image"),
        Arguments.of(
            Tokenband.test("a").openAiServer(s -> s.command("sudo docker run -p {port}:80 x")),
            "only talks to docker"),
        Arguments.of(image("-p 8000:8000", "--port {port}"), "on loopback only"),
        Arguments.of(image("--rm -d", "--port {port}"), "removes the container itself"),
        Arguments.of(image("", "--port {port} --api-key sk-12345"), "pass it in env"),
        Arguments.of(image("", "--port 8000"), "cannot tell where"),
        Arguments.of(
            vllm(), "no-such-engine is not installed. Install and start Docker or Podman"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void aMistakeIsNamedBeforeAnythingStarts(Tokenband test, String message) {
    assertThatThrownBy(
            () -> {
              TestDefinition defined =
                  define(test, Map.of(Settings.CONTAINER_ENGINE, "no-such-engine"));
              try (ServerPool pool = defined.openPool(Progress.SILENT)) {
                pool.prepare(defined.plan().server());
              }
            })
        .isInstanceOf(TokenbandException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("sk-12345");
  }
}
