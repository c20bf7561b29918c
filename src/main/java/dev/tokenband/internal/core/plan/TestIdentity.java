package dev.tokenband.internal.core.plan;

import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Secrets;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which test this is.
 *
 * @param name the class and method, such as com.example.SpeedTest#decode
 * @param shortName the name without a Java package. Other names keep their dots, as in
 *     qwen.q4#decode
 * @param invocation the number of an invocation of a repeated or parameterized test, or empty
 * @param folder where its files go
 * @param repeatCommand the command that runs it again
 * @param displayName the name that its framework shows, if that says more than {@code name}
 * @param arguments the values of a parameterized invocation, with secrets masked
 */
public record TestIdentity(
    String name,
    String shortName,
    String invocation,
    Path folder,
    String repeatCommand,
    @Nullable String displayName,
    @Nullable List<String> arguments) {

  /** Stands for an argument whose class has no toString() of its own. */
  public static final String WITHOUT_TEXT = "(no text)";

  public TestIdentity(String name, String invocation, Path folder, String repeatCommand) {
    this(name, name, invocation, folder, repeatCommand, null, null);
  }

  /** For a name that begins with that of a Java class. */
  public TestIdentity inJavaClass() {
    String inPackage = name.substring(name.lastIndexOf('.', name.indexOf('#')) + 1);
    return new TestIdentity(
        name, inPackage, invocation, folder, repeatCommand, displayName, arguments);
  }

  public TestIdentity shownAs(@Nullable String shown, List<String> values, Secrets secrets) {
    return new TestIdentity(
        name,
        shortName,
        invocation,
        folder,
        repeatCommand,
        shown == null ? null : secrets.mask(shown),
        values.isEmpty() ? null : values.stream().map(secrets::mask).toList());
  }

  /**
   * The invocation as a baseline stores it: by its values, so that rows can change places. Only the
   * number of an enclosing parameterized class stays.
   */
  public String invocationByValue() {
    return byValue(invocation, arguments);
  }

  public static String byValue(String invocation, @Nullable List<String> arguments) {
    return arguments == null || arguments.contains(WITHOUT_TEXT)
        ? invocation
        : invocation.replaceFirst("\\d+$", "") + Json.line(arguments);
  }
}
