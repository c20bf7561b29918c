package dev.tokenband.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.support.Numbers;
import java.util.function.BooleanSupplier;

/** Waits for what another process must soon do. */
public final class Await {
  private Await() {}

  public static void until(BooleanSupplier condition) throws InterruptedException {
    long began = System.nanoTime();
    while (!condition.getAsBoolean()) {
      assertThat(Numbers.secondsSince(began)).as("seconds of waiting").isLessThan(120);
      Thread.sleep(20);
    }
  }
}
