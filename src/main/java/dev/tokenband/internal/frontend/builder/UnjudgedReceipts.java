package dev.tokenband.internal.frontend.builder;

import dev.tokenband.Receipt;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The builder's receipts that did not pass, until their caller has asked whether they passed. */
public final class UnjudgedReceipts {
  private static final Map<Receipt, String> WAITING =
      Collections.synchronizedMap(new LinkedHashMap<>());

  static {
    // JUnit's listeners fail the build sooner. Other frameworks can only be told.
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> takeAll().ifPresent(System.err::println)));
  }

  private UnjudgedReceipts() {}

  static void add(Receipt receipt, String name, Throwable failure) {
    WAITING.put(
        receipt,
        failure.getMessage()
            + "\nNobody judged the receipt of "
            + name
            + ". End the builder with verify(), or call assertThat(receipt).passed().");
  }

  public static void judged(Receipt receipt) {
    WAITING.remove(receipt);
  }

  /** What those among these receipts missed, if they were not judged. Each is reported once. */
  public static Optional<String> take(List<Receipt> receipts) {
    return receipts.stream()
        .map(WAITING::remove)
        .filter(Objects::nonNull)
        .reduce((first, next) -> first + "\n" + next);
  }

  public static Optional<String> takeAll() {
    return take(List.of(WAITING.keySet().toArray(new Receipt[0])));
  }
}
