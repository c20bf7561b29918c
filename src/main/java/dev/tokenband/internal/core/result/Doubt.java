package dev.tokenband.internal.core.result;

/** Why a figure is withheld. */
public record Doubt(Reason reason, String detail) {
  /** Stored files spell a reason by its code. */
  public enum Reason {
    IDENTITY("IDENTITY-UNVERIFIED"),
    COUNT("COUNT-UNVERIFIED"),
    CLOCK("CLOCK-UNVERIFIED"),
    CLIENT_BOUND("CLIENT-BOUND"),
    SENDER_LATE("SENDER-LATE"),
    UNDERFILLED("UNDERFILLED"),
    DISTURBED("DISTURBED"),
    UNREPRESENTATIVE("UNREPRESENTATIVE"),
    REQUEST_FAILED("REQUEST-FAILED");

    private final String code;

    Reason(String code) {
      this.code = code;
    }
  }

  /** Whether the server answered wrongly or not at all, which no busy machine can explain. */
  public boolean isWrongAnswer() {
    return reason == Reason.IDENTITY || reason == Reason.COUNT || reason == Reason.REQUEST_FAILED;
  }

  /** Such as "withheld (COUNT-UNVERIFIED): why". */
  public String text() {
    return "withheld (" + reason.code + "): " + detail;
  }
}
