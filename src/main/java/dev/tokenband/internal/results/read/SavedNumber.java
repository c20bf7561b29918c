package dev.tokenband.internal.results.read;

import java.util.regex.Pattern;

/** A number as a spreadsheet or another locale spells it. */
final class SavedNumber {
  private static final int LONGEST = 40;
  private static final Pattern PLAIN =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");
  // U+FFFD is what is left of a no-break space that was saved in a Windows code page.
  private static final Pattern SPACE_IN_THOUSANDS =
      Pattern.compile("(?<=\\d)[\\h'\u2019\uFFFD](?=\\d{3}(?!\\d))");
  private static final Pattern COMMA_IN_THOUSANDS =
      Pattern.compile("[1-9]\\d{0,2}(,\\d{3})+(\\.\\d+)?");
  private static final Pattern DOT_IN_THOUSANDS =
      Pattern.compile("[1-9]\\d{0,2}(\\.\\d{3})+(,\\d+)?");
  private static final Pattern EITHER = Pattern.compile("[1-9]\\d{0,2}[.,]\\d{3}");

  private SavedNumber() {}

  /** NaN for what is no number. {@code whole} settles that 4,096 is in the thousands. */
  static double parse(String saved, boolean whole, boolean decimalComma, String place) {
    if (saved.length() > LONGEST) {
      return Double.NaN;
    }
    String text = SPACE_IN_THOUSANDS.matcher(saved.strip()).replaceAll("");
    if (!whole && EITHER.matcher(text).matches()) {
      if (text.contains(",") && !decimalComma) {
        throw new BadFile(
            "%s is %s, whose comma may mark decimals or thousands. Write it as %s or %s."
                .formatted(place, text, text.replace(',', '.'), text.replace(",", "")));
      }
    } else if (COMMA_IN_THOUSANDS.matcher(text).matches()) {
      text = text.replace(",", "");
    } else if (DOT_IN_THOUSANDS.matcher(text).matches() && (whole || text.contains(","))) {
      // Only for a count, or with a decimal comma: a spreadsheet also turns 2413.341687 into
      // 2.413.341.687.
      text = text.replace(".", "");
    }
    text = text.replace(',', '.');
    return PLAIN.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
  }
}
