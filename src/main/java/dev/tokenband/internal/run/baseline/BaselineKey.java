package dev.tokenband.internal.run.baseline;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.Machine;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.results.read.BaselineFile;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TextDecoding;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a run must share with a recording to be held against it. Build and flags are no part of it:
 * their changes are what a baseline catches.
 *
 * @param contextSize the server's context per slot, where it is known
 * @param machine the kind of machine
 */
public record BaselineKey(
    String test,
    String invocation,
    String model,
    String workload,
    @Nullable Integer contextSize,
    String machine) {
  static final int VERSION = 2;

  /** {@code traffic} describes the scenario and the load. */
  public static BaselineKey of(TestPlan plan, List<String> traffic, Setup setup, Machine machine) {
    return of(
        plan.identity().name(),
        plan.identity().invocationByValue(),
        workload(plan, traffic),
        setup,
        machine);
  }

  static BaselineKey of(BaselineFile.Entry entry) {
    return of(entry.test(), entry.invocation(), entry.workload(), entry.setup(), entry.machine());
  }

  private static BaselineKey of(
      String test, String invocation, String workload, Setup setup, Machine machine) {
    return new BaselineKey(
        test,
        invocation,
        setup.model().name(),
        workload,
        setup.facts().contextPerSlot(),
        machine.kind());
  }

  /** Stored in users' files: a change in this wording orphans their entries. */
  private static String workload(TestPlan plan, List<String> traffic) {
    WorkloadPlan workload = plan.workload();
    List<String> parts = new ArrayList<>();
    parts.add("context " + sorted(workload.contexts()));
    parts.add("tokens " + workload.tokens());
    parts.add("repeats " + workload.repeats());
    parts.add("warmups " + workload.warmups());
    if (workload.prefillTokens() > 0) {
      parts.add("prefill " + workload.prefillTokens());
    }
    if (workload.prefillOnce()) {
      parts.add("prefill once");
    }
    if (workload.chat()) {
      parts.add("chat");
    }
    if (workload.corpus() != null) {
      parts.add(corpusPart(Hashes.sha256(corpusText(workload.corpus()).stripTrailing())));
    }
    if (!workload.requestFields().isEmpty()) {
      parts.add("request " + requestHash(workload));
    }
    parts.addAll(traffic);
    if (!plan.fences().cpus().isEmpty()) {
      parts.add("cpus " + plan.fences().cpus());
    }
    return String.join(", ", parts);
  }

  static String corpusPart(String sha256) {
    return "corpus " + sha256.substring(0, 8);
  }

  /** The same however Git or an editor has saved the file. */
  static String corpusText(Path corpus) {
    try {
      return TextDecoding.text(Files.readAllBytes(corpus), CodingErrorAction.REPLACE)
          .replaceAll("\r\n?", "\n");
    } catch (IOException e) {
      throw TokenbandException.cannot("read the corpus " + corpus, e);
    }
  }

  /** Numbers as a key spells them. */
  public static String sorted(List<Integer> values) {
    return values.stream().sorted().map(String::valueOf).collect(joining(" "));
  }

  /** A hash, since a request can hold a key. The order of its fields does not count. */
  private static String requestHash(WorkloadPlan workload) {
    Map<String, JsonNode> fields = new TreeMap<>();
    workload
        .requestFields()
        .properties()
        .forEach(field -> fields.put(field.getKey(), field.getValue()));
    return Hashes.sha256(Json.line(fields)).substring(0, 8);
  }

  /** Why an entry of the same test does not fit this run. */
  List<String> unlike(BaselineKey recorded) {
    List<String> parts = new ArrayList<>();
    addIfUnlike(parts, "machine", recorded.machine, machine);
    addIfUnlike(parts, "model", recorded.model, model);
    addIfUnlike(parts, "workload", recorded.workload, workload);
    addIfUnlike(parts, "context size", recorded.contextSize, contextSize);
    return parts;
  }

  private static void addIfUnlike(
      List<String> parts, String name, @Nullable Object recorded, @Nullable Object now) {
    if (!Objects.equals(recorded, now)) {
      parts.add(
          "%s \"%s\" (now \"%s\")"
              .formatted(
                  name, Objects.toString(recorded, "unknown"), Objects.toString(now, "unknown")));
    }
  }
}
