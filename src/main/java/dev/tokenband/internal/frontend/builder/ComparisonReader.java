package dev.tokenband.internal.frontend.builder;

import dev.tokenband.Arrivals;
import dev.tokenband.Checkup;
import dev.tokenband.ExpectFasterThan;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.OpenAiPlan;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.stats.PairedCosts;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.run.checkup.CheckupCheck;
import dev.tokenband.internal.run.compare.ComparisonPlan;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Samples;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads what a test is compared with, and what the comparison must decide. */
final class ComparisonReader {
  private static final double USUAL_DETECT = 0.05;
  private static final double TAIL_PERCENTILE = 95;

  private final ServerReader servers;
  private final Placeholders placeholders;
  private final ServerPlan underTest;
  private final WorkloadPlan workload;

  /** A reference as it was declared. What is empty is taken from the server under test. */
  private record Reference(
      String binary,
      String release,
      String url,
      String model,
      Optional<List<String>> args,
      Optional<Map<String, String>> env,
      Optional<String> request) {}

  ComparisonReader(
      ServerReader servers,
      Placeholders placeholders,
      ServerPlan underTest,
      WorkloadPlan workload) {
    this.servers = servers;
    this.placeholders = placeholders;
    this.underTest = underTest;
    this.workload = workload;
  }

  Optional<ComparisonPlan> read(Declaration declared) {
    ExpectNoSlowerThan noSlower = declared.get(ExpectNoSlowerThan.class).orElse(null);
    ExpectFasterThan faster = declared.get(ExpectFasterThan.class).orElse(null);
    Map<Metric, Question> questions = new LinkedHashMap<>();
    Set<Reference> references = new HashSet<>();
    int budgetSeconds = 0;
    if (noSlower != null) {
      double usual = declared.has(Checkup.class) ? CheckupCheck.USUAL_DETECT : USUAL_DETECT;
      double detect = Double.isNaN(noSlower.detect()) ? usual : noSlower.detect();
      double percentile = noSlower.percentile();
      Require.that(
          !(percentile <= 0 || percentile >= 100),
          "@ExpectNoSlowerThan percentile is "
              + Numbers.plain(percentile)
              + ". Give one between 0 and 100, such as 95.");
      validate(
          "@ExpectNoSlowerThan", "detect", detect, noSlower.metrics(), noSlower.budgetSeconds());
      questions.putAll(questions(noSlower, detect, declared.has(Arrivals.class)));
      references.add(
          reference(
              noSlower.binary(),
              noSlower.release(),
              noSlower.url(),
              noSlower.model(),
              noSlower.args(),
              noSlower.env(),
              noSlower.request()));
      budgetSeconds = noSlower.budgetSeconds();
    }
    if (faster != null) {
      validate("@ExpectFasterThan", "by", faster.by(), faster.metrics(), faster.budgetSeconds());
      for (Metric metric : faster.metrics()) {
        // A proved gain of the mean also rules out its loss, but says nothing about a percentile.
        Question earlier = questions.put(metric, Question.fasterBy(faster.by()));
        Require.that(
            earlier == null || earlier.asksForMean(),
            "@ExpectFasterThan and a percentile of @ExpectNoSlowerThan both ask about "
                + metric
                + ". Give each a test of its own.");
      }
      references.add(
          reference(
              faster.binary(),
              faster.release(),
              faster.url(),
              faster.model(),
              faster.args(),
              faster.env(),
              faster.request()));
      budgetSeconds = Math.max(budgetSeconds, faster.budgetSeconds());
    }
    Require.that(
        references.size() < 2,
        "@ExpectNoSlowerThan and @ExpectFasterThan name different references, and a test has one. Make them equal, or give each a test of its own.");
    if (references.isEmpty()) {
      return Optional.empty();
    }
    Reference reference = references.iterator().next();
    ServerPlan server =
        server(noSlower == null ? "@ExpectFasterThan" : "@ExpectNoSlowerThan", reference);
    WorkloadPlan itsWorkload = reference.request.map(workload::withRequest).orElse(workload);
    return Optional.of(
        new ComparisonPlan(
            server, itsWorkload, inWords(reference, server.secrets()), questions, budgetSeconds));
  }

  /** Arrivals are always judged on goodput, and on tail latency unless other metrics are named. */
  private static Map<Metric, Question> questions(
      ExpectNoSlowerThan noSlower, double detect, boolean scheduled) {
    Map<Metric, Question> questions = new LinkedHashMap<>();
    List<Metric> metrics = List.of(noSlower.metrics());
    double percentile = noSlower.percentile();
    if (scheduled) {
      questions.put(Metric.GOODPUT, Question.noSlower(detect));
      if (metrics.equals(List.of(Metric.DECODE))) {
        metrics = List.of(Metric.LATENCY_MS);
        percentile = Double.isNaN(percentile) ? TAIL_PERCENTILE : percentile;
      }
    }
    for (Metric metric : metrics) {
      questions.put(
          metric, new Question(Question.Goal.NO_SLOWER, detect, percentileOf(metric, percentile)));
    }
    return questions;
  }

  /** The p95 of a rate is among its fastest values and hides every stall, so its p5 is taken. */
  private static double percentileOf(Metric metric, double percentile) {
    if (PairedCosts.countsRequests(metric)) {
      return Double.NaN;
    }
    return metric.higherIsBetter() && percentile > 50 ? Samples.mirrored(percentile) : percentile;
  }

  private static void validate(
      String annotation, String attribute, double size, Metric[] metrics, int budgetSeconds) {
    // A rate can more than double, but nothing can lose, or save, more than all of its time.
    boolean unbounded =
        attribute.equals("by") && Arrays.stream(metrics).allMatch(Metric::higherIsBetter);
    Require.that(
        size > 0 && (size < 1 || (unbounded && Double.isFinite(size))),
        "%s %s is %s. Give a fraction between 0 and 1, such as 0.05 for 5%%."
            .formatted(annotation, attribute, Numbers.plain(size)));
    Require.atLeast(annotation + " budgetSeconds", budgetSeconds, 0);
    Require.metrics(annotation, List.of(metrics));
  }

  private Reference reference(
      String binary,
      String release,
      String url,
      String model,
      String[] args,
      String[] env,
      String request) {
    return new Reference(
        placeholders.text(binary),
        placeholders.text(release),
        placeholders.text(url),
        placeholders.text(model),
        given(args).map(placeholders::words),
        given(env).map(servers::variables),
        given(request).map(fields -> TrafficReader.requestFields(fields[0], placeholders)));
  }

  private static Optional<String[]> given(String... values) {
    return List.of(values).equals(List.of(ExpectNoSlowerThan.SAME))
        ? Optional.empty()
        : Optional.of(values);
  }

  private ServerPlan server(String annotation, Reference named) {
    boolean otherBuild = !named.binary.isEmpty() || !named.release.isEmpty();
    Require.that(
        !otherBuild || named.url.isEmpty(),
        annotation + " has a url and a binary or release. They are one choice: keep one.");
    if (named.url.isEmpty() && underTest instanceof LlamaPlan own) {
      return servers.llama(
          otherBuild ? named.binary : own.binary(),
          otherBuild ? named.release : own.release(),
          ServerReader.or(named.model, own.model()),
          "",
          named.args.orElse(own.args()),
          named.env.orElse(own.env()),
          own.startup());
    }
    if (otherBuild) {
      return servers.llama(
          named.binary,
          named.release,
          named.model,
          "",
          named.args.orElse(List.of()),
          named.env.orElse(Map.of()),
          underTest.startup());
    }
    Require.that(
        named.args.isEmpty() && named.env.isEmpty(),
        annotation
            + " args and env apply only to a llama-server that it starts. Remove them, or give a binary or release.");
    if (!(underTest instanceof OpenAiPlan own)) {
      return new OpenAiPlan(
          named.url, named.model, "", "", List.of(), List.of(), underTest.startup());
    }
    boolean sameCommand = named.url.isEmpty();
    return new OpenAiPlan(
        ServerReader.or(named.url, own.url()),
        ServerReader.or(named.model, own.model()),
        "",
        own.apiKeyEnv(),
        sameCommand ? own.command() : List.of(),
        sameCommand ? own.stopCommand() : List.of(),
        own.startup());
  }

  private static String inWords(Reference named, Secrets secrets) {
    List<String> parts = new ArrayList<>();
    Stream.of(
            List.of("binary ", named.binary),
            List.of("release ", named.release),
            List.of("", named.url),
            List.of("model ", named.model))
        .filter(part -> !part.get(1).isEmpty())
        .forEach(part -> parts.add(String.join("", part)));
    named
        .args
        .map(secrets::mask)
        .ifPresent(words -> parts.add(words.isEmpty() ? "no flags" : "flags " + Words.join(words)));
    named.env.ifPresent(
        set -> parts.add(set.isEmpty() ? "no env" : "env " + String.join(", ", set.keySet())));
    // The fields themselves may hold a key or a user's text.
    named.request.ifPresent(fields -> parts.add("other request fields"));
    return ServerReader.or(String.join(" with ", parts), "itself");
  }
}
