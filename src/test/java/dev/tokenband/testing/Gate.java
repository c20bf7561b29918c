package dev.tokenband.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.results.read.ResultFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.testkit.engine.EngineTestKit;

/**
 * Runs a user's test class through JUnit, as Surefire would. Make that class a static nested one
 * without {@code @Nested}, so that nothing else runs it.
 */
public final class Gate {
  private final Class<?> testClass;
  private final Path output;
  private final Map<String, String> parameters = new HashMap<>();

  /** Unless an annotation says otherwise, the server is {@link RealServer}'s. */
  public Gate(Class<?> testClass, Path output) {
    this.testClass = testClass;
    this.output = output;
    set("tokenband.output", output);
    set("tokenband.binary", RealServer.binary().executable());
  }

  /** Sets a configuration parameter: a setting, or a placeholder's value. */
  public Gate set(String key, Object value) {
    parameters.put(key, value.toString());
    return this;
  }

  /** Runs the one test method of that name. */
  public Result run(String method) {
    Method found =
        Arrays.stream(testClass.getDeclaredMethods())
            .filter(each -> each.getName().equals(method))
            .findFirst()
            .orElseThrow();
    List<Result> results = execute(DiscoverySelectors.selectMethod(testClass, found));
    assertThat(results).hasSize(1);
    return results.get(0);
  }

  /** Runs every test and invocation of the class, in order. */
  public List<Result> runAll() {
    return execute(DiscoverySelectors.selectClass(testClass));
  }

  private List<Result> execute(DiscoverySelector selector) {
    PrintStream console = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      return EngineTestKit.engine("junit-jupiter")
          .selectors(selector)
          .configurationParameters(parameters)
          .execute()
          .allEvents()
          .finished()
          .stream()
          .filter(
              event ->
                  event.getTestDescriptor().isTest()
                      || event
                          .getRequiredPayload(TestExecutionResult.class)
                          .getThrowable()
                          .isPresent())
          .map(
              event ->
                  new Result(
                      event.getRequiredPayload(TestExecutionResult.class),
                      printed.toString(UTF_8),
                      output))
          .toList();
    } finally {
      System.setOut(console);
    }
  }

  /** How a test ended, with all that the run printed. */
  public record Result(TestExecutionResult result, String printed, Path output) {
    /** As Surefire counts it: pass, failure, error or skipped. */
    public String kind() {
      return switch (result.getStatus()) {
        case SUCCESSFUL -> "pass";
        case ABORTED -> "skipped";
        case FAILED ->
            result.getThrowable().orElseThrow() instanceof AssertionError ? "failure" : "error";
      };
    }

    public String message() {
      return result.getThrowable().map(Throwable::getMessage).orElse("");
    }

    public Result passed() {
      expect("pass");
      return this;
    }

    /** The message of a test that must have ended as a failure. */
    public String failure() {
      return expect("failure");
    }

    /** The message of a test that must have ended as an error. */
    public String error() {
      return expect("error");
    }

    public String skip() {
      return expect("skipped");
    }

    private String expect(String kind) {
      if (!kind().equals(kind)) {
        throw new AssertionError(
            "Expected a " + kind + ", but got a " + kind() + ": " + message() + "\n" + printed,
            result.getThrowable().orElse(null));
      }
      return message();
    }

    /** The folder of the receipt that was written last. */
    public Path folder() {
      try (Stream<Path> files = Files.walk(output)) {
        return files
            .filter(file -> file.endsWith(TestReceipt.FILE_NAME))
            .max(Comparator.comparingLong(file -> file.toFile().lastModified()))
            .orElseThrow()
            .getParent();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    public TestReceipt receipt() {
      return ResultFiles.read(folder().resolve(TestReceipt.FILE_NAME)).receipt();
    }

    /** The text of one of that folder's files. */
    public String file(String name) {
      try {
        return new String(Files.readAllBytes(folder().resolve(name)), UTF_8);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
