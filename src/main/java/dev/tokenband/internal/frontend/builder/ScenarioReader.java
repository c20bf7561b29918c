package dev.tokenband.internal.frontend.builder;

import dev.tokenband.Checkup;
import dev.tokenband.Conversation;
import dev.tokenband.ExpectBaseline;
import dev.tokenband.Requests;
import dev.tokenband.internal.core.plan.EmbeddingPlan;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.Work;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.measure.requestfile.RequestFile;
import dev.tokenband.internal.measure.scenario.Chats;
import dev.tokenband.internal.measure.scenario.EmbeddingBatches;
import dev.tokenband.internal.measure.scenario.FileReplay;
import dev.tokenband.internal.measure.scenario.Scenario;
import dev.tokenband.internal.run.checkup.CheckupRoom;
import dev.tokenband.internal.support.UserPaths;
import java.util.List;
import java.util.Optional;

/** Reads what a test sends in place of filler prompts. */
final class ScenarioReader {
  private final Declaration declared;
  private final Placeholders placeholders;
  private final List<String> keyParts;
  private String name = Work.PROMPTS;

  /** Adds what a baseline's key must say about the scenario to {@code keyParts}. */
  ScenarioReader(Declaration declared, Placeholders placeholders, List<String> keyParts) {
    this.declared = declared;
    this.placeholders = placeholders;
    this.keyParts = keyParts;
  }

  /** Empty where the test declares no scenario. */
  Optional<List<Scenario>> read(WorkloadPlan workload) {
    EmbeddingPlan embeddings = workload.embeddings();
    if (embeddings != null) {
      return Optional.of(batches(embeddings, workload));
    }

    if (declared.has(Checkup.class)) {
      requireNoFillerOptions("@Checkup", workload);
      name = "checkup";
      return Optional.of(
          List.of(
              CheckupRoom.of(CheckupReader.depth(declared), declared.has(ExpectBaseline.class))));
    }
    return declared
        .get(Conversation.class)
        .map(conversation -> chats(conversation, workload))
        .or(() -> declared.get(Requests.class).map(requests -> replay(requests, workload)));
  }

  /** Of the scenario that was read, with its attributes. */
  String name() {
    return name;
  }

  private void identify(String scenario) {
    name = scenario;
    keyParts.add(scenario);
  }

  private List<Scenario> chats(Conversation chat, WorkloadPlan workload) {
    requireNoFillerOptions("@Conversation", workload);
    identify(
        "conversation %s turns of %s by %s"
            .formatted(chat.turns(), chat.messageTokens(), chat.users()));
    return workload.contexts().stream()
        .<Scenario>map(
            context ->
                new Chats(
                    context, chat.turns(), chat.messageTokens(), chat.users(), workload.tokens()))
        .toList();
  }

  private List<Scenario> batches(EmbeddingPlan plan, WorkloadPlan workload) {
    requireNoFillerOptions("@Embeddings", workload);
    Require.that(
        !workload.chat() && !workload.naturalStop(),
        "@Workload chat and naturalStop shape generated answers, so they cannot go with @Embeddings. Remove them.");
    identify((plan.rerank() ? "rerank " : "embeddings ") + plan.batch());
    return workload.contexts().stream().<Scenario>map(EmbeddingBatches::new).toList();
  }

  private List<Scenario> replay(Requests requests, WorkloadPlan workload) {
    requireNoFillerOptions("@Requests", workload);
    String name = placeholders.text(requests.file());
    Require.that(!name.isBlank(), "@Requests file is empty. Name a file of requests or a trace.");
    RequestFile file =
        new RequestFile(
            UserPaths.of("@Requests file", name),
            requests.limit(),
            requests.scale(),
            workload.tokens());
    identify("requests " + file.sha256().substring(0, 8));
    return List.of(new FileReplay(file));
  }

  private static void requireNoFillerOptions(String scenario, WorkloadPlan workload) {
    Require.that(
        !workload.prefillOnce() && workload.prefillTokens() == 0,
        "@Workload prefillOnce and prefillTokens shape single prompts, so they cannot go with "
            + scenario
            + ". Remove them.");
  }
}
