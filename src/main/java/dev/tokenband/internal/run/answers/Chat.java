package dev.tokenband.internal.run.answers;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.server.client.Corpus;
import dev.tokenband.internal.server.client.Prompt;
import java.util.ArrayList;
import java.util.List;

/**
 * Our own questions. Baselines hold the answers to them, so a change here needs a new version of
 * {@link AnswerSheet}.
 *
 * @param turns the user's and the assistant's in turn
 */
record Chat(List<String> turns) {
  // Without one, releases differ in whether they add the template's own.
  private static final String SYSTEM = "You are helpful.";

  // The numbers of subjects and tasks share no factor, so their pairs repeat only after all.
  private static final List<String> SUBJECTS =
      List.of(
          "rivers",
          "chess",
          "bread",
          "the moon",
          "old maps",
          "bees",
          "prime numbers",
          "jazz",
          "glaciers",
          "bridges",
          "sleep",
          "coffee",
          "sailing",
          "taxes",
          "owls",
          "clocks");
  private static final List<String> TASKS =
      List.of(
          "Tell me an odd fact.",
          "Start a story on it.",
          "Give me a good tip.",
          "Write a poem on it.",
          "Why does it matter?",
          "Name a common error.",
          "Write code about it.");
  private static final List<String> ABOUT_A_TEXT =
      List.of(
          "Quote the first sentence of that text.",
          "What is that text about?",
          "Who appears in that text, and where?",
          "Go on with that text.",
          "Retell the middle of that text.");
  private static final List<String> LEADS = List.of("", "Be exact. ", "Take your time. ");
  private static final int TEXT_SEED = 26;

  /** The second turn of a chat, whose subject is named only in the first. */
  static Chat followUp(int number) {
    return new Chat(
        List.of(
            "I am studying " + SUBJECTS.get(number % SUBJECTS.size()) + ".",
            "How can I help?",
            TASKS.get(number % TASKS.size())));
  }

  /** All of them begin with the same text, so that a cache need read it only once. */
  static Chat behindAText(int characters, int number) {
    int tasks = ABOUT_A_TEXT.size();
    return new Chat(
        List.of(
            Corpus.of(null).passage(TEXT_SEED, characters)
                + "\n\n"
                + LEADS.get(number / tasks % LEADS.size())
                + ABOUT_A_TEXT.get(number % tasks)));
  }

  static Chat withABriefAnswer(int number) {
    return new Chat(List.of("What is %s plus 2? Say only the number.".formatted(number + 1)));
  }

  Chat firstTurn() {
    return new Chat(turns.subList(0, 1));
  }

  /** What the user said, without a long text before it. */
  String question() {
    String first = turns.get(0);
    return turns.size() > 1
        ? first + " " + turns.get(turns.size() - 1)
        : first.substring(first.lastIndexOf('\n') + 1);
  }

  /** Without a template. */
  Prompt asText() {
    String text = String.join("\n\n", turns) + "\n\n";
    return Prompt.ofText(text, text.length() / 4);
  }

  Prompt prompt() {
    List<JsonNode> messages = new ArrayList<>(List.of(Prompt.message("system", SYSTEM)));
    for (int i = 0; i < turns.size(); i++) {
      messages.add(Prompt.message(i % 2 == 0 ? "user" : "assistant", turns.get(i)));
    }
    return Prompt.ofMessages(messages, String.join("", turns).length() / 4);
  }
}
