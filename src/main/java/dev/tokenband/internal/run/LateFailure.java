package dev.tokenband.internal.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.results.report.Publisher;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A test that failed outside its own method, before or after the runner had it. */
public final class LateFailure {
  private LateFailure() {}

  /** Makes the test's receipt red. Returns false if this run had already left a red one. */
  public static boolean record(
      TestIdentity identity, Settings settings, Secrets secrets, Throwable cause) {
    String message = secrets.mask("The test failed outside its own method: " + cause);
    Path file = identity.folder().resolve(TestReceipt.FILE_NAME);
    TestReceipt receipt = ofThisRun(file);
    if (receipt == null) {
      Runner.reject(identity, settings, secrets, new TokenbandException(message));
    } else if (receipt.outcome() == Outcome.PASS) {
      ObjectNode changed = Json.MAPPER.valueToTree(receipt);
      Disk.replace(
          file, Json.pretty(changed.put("outcome", Outcome.ERROR.name()).put("error", message)));
      Publisher.amend(settings, file, receipt, requireNonNull(ofThisRun(file)));
    }
    return receipt == null || receipt.outcome() == Outcome.PASS;
  }

  private static @Nullable TestReceipt ofThisRun(Path file) {
    return file.toFile().lastModified() < ManagementFactory.getRuntimeMXBean().getStartTime()
        ? null
        : ResultFiles.read(file).receipt();
  }
}
