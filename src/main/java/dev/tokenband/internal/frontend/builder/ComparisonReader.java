package dev.tokenband.internal.frontend.builder;

import dev.tokenband.ExpectFasterThan;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.OpenAiPlan;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.measure.Traffic;
import dev.tokenband.internal.run.compare.ComparisonPlan;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads what a test is compared with. */
final class ComparisonReader {
  private final ServerReader servers;
  private final Placeholders placeholders;
  private final ServerPlan underTest;
  private final Traffic traffic;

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
      ServerReader servers, Placeholders placeholders, ServerPlan underTest, Traffic traffic) {
    this.servers = servers;
    this.placeholders = placeholders;
    this.underTest = underTest;
    this.traffic = traffic;
  }

  Optional<ComparisonPlan> read(Declaration declared) {
    ExpectNoSlowerThan noSlower = declared.get(ExpectNoSlowerThan.class).orElse(null);
    ExpectFasterThan faster = declared.get(ExpectFasterThan.class).orElse(null);
    Map<Metric, Question> questions = ComparisonQuestions.read(declared, traffic);
    Set<Reference> references = new HashSet<>();
    int budgetSeconds = 0;
    if (noSlower != null) {
      Require.atLeast("@ExpectNoSlowerThan budgetSeconds", noSlower.budgetSeconds(), 0);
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
      Require.atLeast("@ExpectFasterThan budgetSeconds", faster.budgetSeconds(), 0);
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
    WorkloadPlan workload = traffic.workload();
    WorkloadPlan itsWorkload = reference.request.map(workload::withRequest).orElse(workload);
    return Optional.of(
        new ComparisonPlan(
            server, itsWorkload, inWords(reference, server.secrets()), questions, budgetSeconds));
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
