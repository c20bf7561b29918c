package dev.tokenband.internal.measure.scenario;

import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.launch.ServerNeeds;
import dev.tokenband.internal.support.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Users who take turns, each in a chat that opens with about {@code context} tokens. */
public record Chats(int context, int turns, int messageTokens, int users, int longestAnswer)
    implements Scenario {
  // What a chat template may add to a question and its answer.
  private static final int TEMPLATE_TOKENS_PER_TURN = 32;
  private static final int TEMPLATE_OPENING_TOKENS = 256;
  private static final int MOST_USERS = 1000;
  private static final long MOST_TOKENS = 1 << 26;

  public Chats {
    Require.atLeast("@Conversation turns", turns, 2);
    Require.atLeast("@Conversation messageTokens", messageTokens, 1);
    Require.atLeast("@Conversation users", users, 1);
    Require.that(users <= MOST_USERS, "@Conversation users is " + users + ". Give at most 1000.");
    double tokens =
        users
            * (context
                + turns * ((double) messageTokens + longestAnswer + TEMPLATE_TOKENS_PER_TURN));
    Require.that(
        tokens <= MOST_TOKENS,
        "These chats would hold %s tokens, and the limit is %s. Lower @Conversation turns, messageTokens or users."
            .formatted(Numbers.fixed(tokens, 0), MOST_TOKENS));
  }

  @Override
  public int longestPrompt() {
    return context + (turns - 1) * (longestAnswer + messageTokens);
  }

  /** The slots may share one pool of cells, which must then hold every user's chat. */
  @Override
  public ServerNeeds.Room room() {
    int lastTurn = longestPrompt() + longestAnswer;
    // Answers can tokenize to more than they came from, and messages have an estimated length.
    int spare =
        TEMPLATE_OPENING_TOKENS + turns * TEMPLATE_TOKENS_PER_TURN + (lastTurn - context) / 4;
    return new ServerNeeds.Room(
        users * (lastTurn + spare) - lastTurn,
        "Turn " + turns + " of the conversation",
        "Lower @Context, or @Conversation turns or messageTokens");
  }

  @Override
  public Script script(InferenceClient client, ScriptId id) {
    SplittableRandom seeds = new SplittableRandom(id.serial());
    List<String> openings = new ArrayList<>();
    for (int user = 0; user < users; user++) {
      // The mark comes first, so that no two chats have a beginning in common.
      String mark = user + "-" + client.mark(id.serial());
      openings.add(mark + " " + client.passage(context, seeds.nextInt()));
    }
    return new Turns(client, openings, seeds);
  }

  private final class Turns implements Script {
    private final InferenceClient client;
    private final List<String> openings;
    private final SplittableRandom seeds;
    private final List<ChatHistory> chats = Stream.generate(ChatHistory::new).limit(users).toList();
    private int sent;

    Turns(InferenceClient client, List<String> openings, SplittableRandom seeds) {
      this.client = client;
      this.openings = openings;
      this.seeds = seeds;
    }

    @Override
    public Optional<Request> next(@Nullable Response previous) {
      if (previous != null) {
        chats.get((sent - 1) % users).hear(previous);
      }
      if (sent == turns * users) {
        return Optional.empty();
      }
      boolean opens = sent < users;
      String text = opens ? openings.get(sent) : client.passage(messageTokens, seeds.nextInt());
      return Optional.of(
          chats
              .get(sent++ % users)
              .ask(
                  List.of(Prompt.message("user", text)),
                  opens ? context : messageTokens,
                  longestAnswer));
    }
  }
}
