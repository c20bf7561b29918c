package dev.tokenband.internal.frontend.cli;

import dev.tokenband.internal.support.TokenbandException;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The command-line jar. */
@Command(
    name = "tokenband",
    description = "Speed gates for LLM servers, and the jobs around them.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    footer = {"", "Exit codes: 0 fine, 1 a finding, 2 wrong use or input."},
    subcommands = {
      InitCommand.class,
      RunCommand.class,
      SchemaCommand.class,
      DoctorCommand.class,
      ModelCommand.class,
      InspectCommand.class,
      CheckCommand.class,
      BisectCommand.class,
      ShowCommand.class,
      AuditCommand.class,
      CompareCommand.class,
      ReportCommand.class,
      CommandLine.HelpCommand.class
    })
public final class Main {
  static final int FINE = 0;
  static final int FINDING = 1;
  static final int WRONG_USE = 2;

  /** The code by which git bisect run skips a commit. */
  static final int NO_VERDICT = 125;

  private Main() {}

  public static void main(String[] args) {
    System.exit(commandLine(new Main()).execute(args));
  }

  /** A command that can be pasted: this jar as the user named it, and these arguments. */
  static List<String> command(String... arguments) {
    String classPath = System.getProperty("java.class.path", "");
    boolean oneJar = classPath.endsWith(".jar") && !classPath.contains(File.pathSeparator);
    List<String> words =
        new ArrayList<>(List.of("java", "-jar", oneJar ? classPath : "tokenband-cli.jar"));
    words.addAll(List.of(arguments));
    return words;
  }

  /** A command with the error handling that all commands share. */
  static CommandLine commandLine(Object command) {
    return new CommandLine(command)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setExecutionStrategy(Main::execute)
        .setExecutionExceptionHandler(
            (failure, line, parsed) -> {
              if (failure instanceof TokenbandException) {
                line.getErr().println(failure.getMessage());
              } else {
                failure.printStackTrace(line.getErr());
              }
              return WRONG_USE;
            });
  }

  /** The JVM would exit with 1 on an error such as a full heap, and that reads as a regression. */
  private static int execute(CommandLine.ParseResult parsed) {
    try {
      return new CommandLine.RunLast().execute(parsed);
    } catch (Error crash) {
      crash.printStackTrace(parsed.commandSpec().commandLine().getErr());
      return NO_VERDICT;
    }
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"Tokenband " + Objects.requireNonNullElse(version, "(not packaged)")};
    }
  }
}
