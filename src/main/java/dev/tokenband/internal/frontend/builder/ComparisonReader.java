package dev.tokenband.internal.frontend.builder;

import dev.tokenband.ExpectFasterThan;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.AnswerPlan;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.measure.Traffic;
import dev.tokenband.internal.run.compare.ComparisonPlan;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads what a test is compared with. */
final class ComparisonReader {
  private static final int MOST_STARTS = 1000;

  private final ServerReader servers;
  private final Placeholders placeholders;
  private final ServerPlan underTest;
  private final Traffic traffic;
  private final AnswerPlan answers;

  ComparisonReader(
      ServerReader servers,
      Placeholders placeholders,
      ServerPlan underTest,
      Traffic traffic,
      AnswerPlan answers) {
    this.answers = answers;
    this.servers = servers;
    this.placeholders = placeholders;
    this.underTest = underTest;
    this.traffic = traffic;
  }

  Optional<ComparisonPlan> read(Declaration declared) {
    Map<Metric, Question> questions = ComparisonQuestions.read(declared, traffic);
    return Stream.concat(
            declared.get(ExpectNoSlowerThan.class).stream()
                .map(a -> read(declared, a, a.request(), a.budgetSeconds(), a.starts(), questions)),
            declared.get(ExpectFasterThan.class).stream()
                .map(a -> read(declared, a, a.request(), a.budgetSeconds(), a.starts(), questions)))
        .reduce(ComparisonReader::both);
  }

  private ComparisonPlan read(
      Declaration declared,
      Annotation comparison,
      String request,
      int budgetSeconds,
      int starts,
      Map<Metric, Question> questions) {
    Require.atLeast(
        "@" + comparison.annotationType().getSimpleName() + " budgetSeconds", budgetSeconds, 0);
    Require.that(
        starts >= 0 && starts <= MOST_STARTS,
        "starts is %d. Give a number up to %d, or leave it out.".formatted(starts, MOST_STARTS));
    Require.that(
        starts == 0 || !underTest.attached(),
        "starts asks for restarts of the server under test, but it is attached by its url. Remove starts, or give a command or an image.");
    NamedReference named = new NamedReference(comparison, placeholders);
    ServerPlan reference =
        servers.read(named.asServer(ServerReader.declaredIn(declared), underTest));
    List<String> words = new ArrayList<>(named.inWords(reference, underTest));
    WorkloadPlan workload = traffic.workload();
    if (!request.equals(ExpectNoSlowerThan.SAME)) {
      workload = workload.withRequest(TrafficReader.requestFields(request, placeholders));
      // The fields themselves may hold a key or a user's text.
      words.add("other request fields");
    }
    boolean explain = comparison instanceof ExpectNoSlowerThan noSlower && noSlower.explain();
    Require.that(
        !explain
            || (!underTest.attached()
                && !reference.attached()
                && underTest.kind().equals(reference.kind())),
        "explain restarts the server with the reference's settings, so Tokenband must start both, and both must be of one kind. Give each a command or an image, or remove explain.");
    return new ComparisonPlan(
        reference,
        workload,
        ServerReader.or(String.join(" with ", words), "itself"),
        questions,
        budgetSeconds,
        starts,
        answers,
        words.isEmpty() ? ComparisonPlan.Naming.NOTHING : named.naming(),
        explain);
  }

  private static ComparisonPlan both(ComparisonPlan one, ComparisonPlan other) {
    Require.that(
        one.reference().equals(other.reference())
            && one.referenceWorkload().equals(other.referenceWorkload()),
        "@ExpectNoSlowerThan and @ExpectFasterThan name different references, and a test has one. Make them equal, or give each a test of its own.");
    return new ComparisonPlan(
        one.reference(),
        one.referenceWorkload(),
        one.against(),
        one.questions(),
        Math.max(one.budgetSeconds(), other.budgetSeconds()),
        Math.max(one.starts(), other.starts()),
        one.answers(),
        one.naming(),
        one.explain() || other.explain());
  }
}
