package dev.tokenband.internal.server.client;

import java.util.List;
import java.util.Random;

/**
 * Generated English. Its sentences do not repeat, since filler flatters speculation and sends every
 * token to the same experts. Changing a word here changes every prompt's hash.
 */
final class Prose {
  private static final List<String> NOUNS =
      words(
          """
          harbour engine garden letter market river doctor window council bridge teacher signal
          forest ledger kitchen pilot museum storm village compiler orchard witness tunnel budget
          island farmer library circuit treaty glacier baker theory railway lantern desert judge
          network painter valley furnace clinic sailor archive meadow factory poem satellite student
          canal merchant volcano recipe stadium driver contract planet workshop nurse quarry song
          database shepherd castle vaccine journal ocean mayor battery theatre map chemist prairie
          warehouse novel turbine child election reef camera soldier bank festival protein tower
          """);
  private static final List<String> ADJECTIVES =
      words(
          """
          quiet narrow northern careful broken early distant modern heavy bright unusual patient
          wooden costly hidden rapid ancient small public frozen honest crowded second gentle
          electric rural famous empty stubborn coastal simple tired golden formal wild recent
          """);
  private static final List<String> VERBS =
      words(
          """
          measured followed replaced described crossed repaired questioned carried opened ignored
          supplied reached protected changed visited recorded delayed explained joined tested
          surprised funded watched divided welcomed moved counted warned built studied left found
          """);
  private static final List<String> PLACES =
      words("near behind beyond inside under beside without before after across around above");
  private static final List<String> LINKS =
      words("because although while until unless whereas once since and but so when");
  private static final List<String> PERIODS = words("days weeks years minutes months hours");

  private Prose() {}

  private static List<String> words(String text) {
    return List.of(text.strip().split("\\s+", -1));
  }

  static String opener(int serial) {
    int round = Math.floorDiv(serial, NOUNS.size());
    return NOUNS.get(Math.floorMod(serial, NOUNS.size())) + (round == 0 ? "" : " " + round) + ":";
  }

  /** Appends sentences until the text has at least that length. */
  static void write(StringBuilder text, Random random, int length) {
    while (text.length() < length) {
      int start = text.length();
      clause(text, random);
      if (random.nextBoolean()) {
        text.append(", ").append(pick(LINKS, random)).append(' ');
        clause(text, random);
      }
      text.setCharAt(start, Character.toUpperCase(text.charAt(start)));
      text.append(random.nextInt(6) == 0 ? ".\n\n" : ". ");
    }
  }

  private static void clause(StringBuilder text, Random random) {
    thing(text, random);
    text.append(' ').append(pick(VERBS, random)).append(' ');
    thing(text, random);
    int ending = random.nextInt(5);
    if (ending == 0) {
      text.append(" for ").append(2 + random.nextInt(90)).append(' ').append(pick(PERIODS, random));
    } else if (ending < 3) {
      text.append(' ').append(pick(PLACES, random)).append(' ');
      thing(text, random);
    }
  }

  private static void thing(StringBuilder text, Random random) {
    text.append(pick(List.of("the ", "one ", "our ", "that ", "every ", "their "), random));
    if (random.nextBoolean()) {
      text.append(pick(ADJECTIVES, random)).append(' ');
    }
    text.append(pick(NOUNS, random));
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
