package dev.tokenband.internal.frontend.cli;

import dev.tokenband.internal.run.Runner;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "check",
    description = "Run one paired comparison, as @ExpectNoSlowerThan does.",
    sortOptions = false,
    footer = {
      "",
      "Exit codes, as git bisect run reads them: 0 no slower, 1 slower, 125 no verdict. 2 is wrong use."
    })
final class CheckCommand extends Subcommand {

  @Mixin private CheckOptions options = new CheckOptions();

  @Override
  public Integer call() {
    Progress out = out()::println;
    TestDefinition test = options.define(commandLine().getParseResult().originalArgs());
    // A wrong reference is wrong at every commit, but a missing binary may be one broken build.
    try (ServerPool pool = test.openPool(out)) {
      test.checks().forEach(check -> check.prepare(pool));
    }
    try {
      Throwable failure = Runner.run(test, out).failure();
      if (failure != null) {
        throw failure;
      }
      return Main.FINE;
    } catch (AssertionError regression) {
      out.say(String.valueOf(regression.getMessage()));
      return Main.FINDING;
    } catch (TokenbandException noVerdict) {
      err().println(noVerdict.getMessage());
      return Main.NO_VERDICT;
    } catch (Throwable bug) {
      bug.printStackTrace(err());
      return Main.NO_VERDICT;
    }
  }
}
