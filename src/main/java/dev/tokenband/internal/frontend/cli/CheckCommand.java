package dev.tokenband.internal.frontend.cli;

import dev.tokenband.internal.results.report.Publisher;
import dev.tokenband.internal.run.Runner;
import dev.tokenband.internal.run.cause.BuildLine;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.support.Console;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "check",
    description = "Run one paired comparison, as @ExpectNoSlowerThan does.",
    sortOptions = false,
    footer = {
      "",
      "Exit codes, as git bisect run reads them: 0 no slower, 1 slower, 125 no verdict. 2 is wrong use."
    })
final class CheckCommand extends Subcommand {

  @Mixin private NamedServers servers = new NamedServers();
  @Mixin private CheckOptions options = new CheckOptions();

  @Option(names = "--explain", description = "After a regression, find the settings that cause it.")
  private boolean explain;

  TestDefinition define(List<String> typed) {
    return options.define("check", servers, explain, BuildLine.NONE, typed);
  }

  @Override
  public Integer call() {
    Progress out = out()::println;
    options.withdrawResultOf("check");
    TestDefinition test = define(commandLine().getParseResult().originalArgs());
    // A wrong reference is wrong at every commit, but a missing binary may be one broken build.
    try (Console console = Console.over(out, test.plan().settings().verbose());
        ServerPool pool = test.openPool(console)) {
      if (!servers.mayBeABrokenBuild()) {
        pool.prepare(test.plan().server());
      }
      test.checks().forEach(check -> check.prepare(pool));
    }
    try {
      Throwable failure =
          Runner.run(
                  test,
                  out,
                  result -> {
                    tell(result.failure());
                    Publisher.afterRunOrSay(test.plan().settings(), out);
                  })
              .failure();
      return failure == null
          ? Main.FINE
          : failure instanceof AssertionError ? Main.FINDING : Main.NO_VERDICT;
    } catch (RuntimeException unfinished) {
      tell(unfinished);
      return Main.NO_VERDICT;
    }
  }

  private void tell(@Nullable Throwable failure) {
    if (failure instanceof AssertionError) {
      out().println(failure.getMessage());
    } else if (failure instanceof TokenbandException) {
      err().println(failure.getMessage());
    } else if (failure != null) {
      failure.printStackTrace(err());
    }
  }
}
