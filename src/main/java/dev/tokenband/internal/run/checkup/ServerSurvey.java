package dev.tokenband.internal.run.checkup;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Placement;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.server.client.Capacity;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.server.launch.ServerHandle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one server is set up for, and what it cannot do.
 *
 * @param context the most tokens of a request; null where the server does not say
 * @param sizedForTheTest whether that context is our choice
 * @param obstacles why a part's metric cannot be measured on it
 */
record ServerSurvey(
    @Nullable Integer context,
    boolean sizedForTheTest,
    int slots,
    int worthwhileDepth,
    Map<CheckupFigure, String> obstacles) {
  /** The least that servers are usually given. */
  private static final int ASSUMED_CONTEXT = 2048;

  static ServerSurvey of(ServerHandle server, String name, CheckupScope scope) {
    PartTrial trial = new PartTrial(server, name);
    trial.open();
    RunningServer running = server.server();
    ServerFacts facts = running.setup().facts();
    Capacity capacity = server.publicClient().capacity();
    Map<CheckupFigure, String> obstacles = new LinkedHashMap<>();
    ServerSurvey survey =
        new ServerSurvey(
            capacity.context() != null ? capacity.context() : facts.contextPerSlot(),
            running.sizedForTheTest(),
            requireNonNullElse(capacity.streams(), CheckupSizes.FEW_STREAMS),
            CheckupSizes.depthWorthTheLoad(
                facts.placement() == Placement.CPU, running.loadSeconds()),
            obstacles);
    CheckupSizes sizes = survey.sizes(scope).forATrial();
    scope
        .parts()
        .forEach(part -> obstacles.putAll(trial.obstacles(part, part.experiments(sizes).get(0))));
    return survey;
  }

  CheckupSizes sizes(CheckupScope scope) {
    int assumed = Math.max(ASSUMED_CONTEXT, scope.depth() + CheckupSizes.ROOM_FOR_THE_REST);
    return CheckupSizes.of(
        scope.depth(),
        worthwhileDepth,
        requireNonNullElse(context, assumed),
        slots,
        scope.wholeAnswers());
  }

  /**
   * What both servers get: the heavier work, within the smaller context, and without what either
   * lacks.
   */
  ServerSurvey and(ServerSurvey reference) {
    Map<CheckupFigure, String> all = new LinkedHashMap<>(obstacles);
    reference.obstacles.forEach(
        (figure, why) -> all.putIfAbsent(figure, "on the reference, " + why));
    return new ServerSurvey(
        Stream.of(this, reference)
            .map(ServerSurvey::context)
            .filter(Objects::nonNull)
            .min(Comparator.naturalOrder())
            .orElse(null),
        sizedForTheTest,
        Math.max(slots, reference.slots),
        Math.max(worthwhileDepth, reference.worthwhileDepth),
        all);
  }

  /** A regression for each thing that only the reference can do. */
  List<Verdict> lostSince(
      ServerSurvey reference, String against, CheckupScope scope, double detect) {
    Map<CheckupFigure, String> lost = new LinkedHashMap<>(obstacles);
    // A sensor that is out of reach is no feature.
    lost.keySet()
        .removeIf(figure -> !figure.part().optional() || reference.obstacles.containsKey(figure));
    List<String> details = new ArrayList<>();
    if (context != null
        && reference.context != null
        && !sizedForTheTest
        && scope.parts().contains(CheckupPart.DEPTH)
        && context < (1 - detect) * reference.context
        && (scope.depth() == 0 || context < scope.depth())) {
      details.add(
          "a request can have %s tokens on %s, but only %s here. If that is meant, say what you need with @Context."
              .formatted(reference.context, against, context));
    }
    CheckupPlan.byName(lost, sizes(scope))
        .forEach(
            (name, why) -> details.add(name + " works on " + against + ", but not here: " + why));
    return details.stream()
        .map(detail -> Verdict.of(Outcome.REGRESSION, CheckupDiagnosis.SUBJECT, detail))
        .toList();
  }

  /** Throws if the test's {@code @Context} is more than the server takes. */
  void requireDepth(CheckupScope scope) {
    Require.that(
        context == null || context >= scope.depth(),
        "@Context asks the check-up for a depth of %s, but a request can have only %s tokens. Lower @Context, or give the servers a larger context."
            .formatted(scope.depth(), context));
  }
}
