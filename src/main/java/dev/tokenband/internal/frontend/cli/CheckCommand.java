package dev.tokenband.internal.frontend.cli;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.run.Runner;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    description = "Run one paired comparison, as @ExpectNoSlowerThan does.",
    sortOptions = false,
    footer = {
      "",
      "Exit codes, as git bisect run reads them: 0 no slower, 1 slower, 125 no verdict. 2 is wrong use."
    })
final class CheckCommand implements Callable<Integer> {
  static final int CANNOT_JUDGE = 125;

  @Spec private @Nullable CommandSpec spec;
  @Mixin private CheckOptions options = new CheckOptions();

  @Override
  public Integer call() {
    CommandLine line = requireNonNull(spec).commandLine();
    Progress out = line.getOut()::println;
    TestDefinition test = options.define(line.getParseResult().originalArgs());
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
      line.getErr().println(noVerdict.getMessage());
      return CANNOT_JUDGE;
    } catch (Throwable bug) {
      bug.printStackTrace(line.getErr());
      return CANNOT_JUDGE;
    }
  }
}
