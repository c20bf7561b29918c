package dev.tokenband.internal.frontend.builder;

import static java.util.stream.Collectors.toMap;

import dev.tokenband.Receipt;
import dev.tokenband.internal.core.judge.VoidException;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.support.Secrets;
import java.lang.annotation.Annotation;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a test framework knows about the test that is using the builder. */
public interface CallingTest {
  /**
   * A framework's adapter sets this while a test runs. A time limit may move it to a new thread.
   */
  ThreadLocal<@Nullable CallingTest> CURRENT = new InheritableThreadLocal<>();

  /** The tokenband.* settings. */
  Map<String, String> settings();

  Optional<String> parameter(String key);

  String repeatCommand(Map<String, String> parameters, Secrets secrets);

  /** The annotations of its class, which the built test takes where it has none of that kind. */
  default List<Annotation> inherited() {
    return List.of();
  }

  /** Its class's shared server. */
  default Optional<SharingGroup> sharing() {
    return Optional.empty();
  }

  default void ran(Receipt receipt) {}

  /**
   * What to throw to skip the test. Without a framework there is no skip, and it stays an error.
   */
  default RuntimeException skipFor(VoidException reason) {
    return reason;
  }

  /** Stands in outside JUnit, where only system properties are known. */
  record Program() implements CallingTest {
    @Override
    public Map<String, String> settings() {
      return System.getProperties().stringPropertyNames().stream()
          .filter(key -> key.toLowerCase(Locale.ROOT).startsWith(Settings.PREFIX))
          .collect(toMap(key -> key, System::getProperty));
    }

    @Override
    public Optional<String> parameter(String key) {
      return Optional.ofNullable(System.getProperty(key));
    }

    @Override
    public String repeatCommand(Map<String, String> parameters, Secrets secrets) {
      return RepeatCommand.ofProgram(parameters, secrets);
    }
  }
}
