package dev.tokenband.internal.results.report;

import dev.tokenband.internal.core.result.CauseRecord;
import dev.tokenband.internal.support.Numbers;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A bisection's figure by build. The builds that were tried stand equally far apart, since they
 * crowd around the culprit.
 */
final class BuildChart {
  private BuildChart() {}

  static Optional<LineChart.Figure> of(CauseRecord found) {
    List<CauseRecord.Build> builds =
        found.builds().stream().filter(build -> !build.figures().isEmpty()).toList();
    LineChart plot = new LineChart(found.subject() + " by build", unit(found));
    plot.columns(builds.stream().map(BuildChart::shortName).toList());
    for (int i = 0; i < builds.size(); i++) {
      CauseRecord.Build build = builds.get(i);
      boolean guilty =
          found.culprits().stream().anyMatch(culprit -> culprit.firstBad().equals(build.name()));
      String tip =
          "%s: %s, from %s"
              .formatted(
                  build.name(),
                  FigureText.number(mean(build)),
                  Numbers.count(build.figures().size(), "start"));
      plot.add(
          "",
          new LineChart.Point(
              LineChart.column(i, builds.size()), mean(build), tip, guilty ? "bad" : ""));
      if (guilty) {
        double x = 100.0 * i / builds.size();
        plot.mark(x, "first bad build", build.name());
        plot.note(x, shortName(build), x < 70);
      }
    }
    return plot.figure();
  }

  static String unit(CauseRecord found) {
    return found.metric() == null ? "the share of starts that fail" : found.metric().unit();
  }

  static @Nullable Double mean(CauseRecord.Build build) {
    return build.figures().isEmpty()
        ? null
        : build.figures().stream().mapToDouble(figure -> figure).average().orElseThrow();
  }

  /** An image's tag, or the last part of a path that is not the same for every build. */
  private static String shortName(CauseRecord.Build build) {
    String name = build.name().replaceFirst("([/\\\\](build|bin|llama-server(\\.exe)?))+$", "");
    return FigureText.shortened(
        name.replaceFirst(name.matches("b?\\d+[:@].*") ? "[:@].*" : ".*[/\\\\:](?=.)", ""), 16);
  }
}
