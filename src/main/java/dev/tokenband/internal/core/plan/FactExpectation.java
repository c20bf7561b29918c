package dev.tokenband.internal.core.plan;

/**
 * One fact that the log must show, such as {@code context_per_slot>=4096}.
 *
 * @param relation one of {@code =}, {@code !=}, {@code >=} and {@code <=}
 */
public record FactExpectation(String key, String relation, String value) {
  /** Such as "at least 4096". */
  public String wanted() {
    return switch (relation) {
      case "!=" -> "anything but " + value;
      case ">=" -> "at least " + value;
      case "<=" -> "at most " + value;
      default -> value;
    };
  }
}
