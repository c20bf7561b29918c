package dev.tokenband.internal.core.plan;

import dev.tokenband.internal.support.Secrets;
import java.time.Duration;

/** A server to measure. Strings that were not given are empty. */
public interface ServerPlan {
  /** As receipts name this kind of server. */
  String kind();

  String model();

  String label();

  Duration startup();

  Secrets secrets();
}
