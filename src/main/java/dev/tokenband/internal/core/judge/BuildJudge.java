package dev.tokenband.internal.core.judge;

import static java.util.stream.Collectors.joining;

import dev.tokenband.Placement;
import dev.tokenband.internal.core.plan.BuildExpectation;
import dev.tokenband.internal.core.result.Machine;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds what a build was compiled for against what a test expects. */
public final class BuildJudge {
  private static final String SUBJECT = "build arch";

  /** Those that speed up llama.cpp's kernels and that a build for the machine turns on. */
  private static final List<String> VECTOR_FEATURES =
      List.of("AVX", "AVX2", "FMA", "F16C", "AVX512", "NEON", "DOTPROD", "MATMUL_INT8");

  private record Finding(Outcome outcome, String detail) {}

  private BuildJudge() {}

  /** {@code cpuAsked} is whether the user chose to run without a GPU. */
  static Verdict judge(BuildExpectation expected, ServerFacts facts, boolean cpuAsked) {
    List<Finding> findings = new ArrayList<>();
    List<String> proof = new ArrayList<>(SetupJudge.quotes(facts, "arch"));
    if (!expected.archs().isEmpty() || !expected.includes().isEmpty()) {
      findings.add(archs(expected, facts));
      String elsewhere = cpuAsked || facts.cudaArchs() == null ? null : notOnCuda(facts);
      if (elsewhere != null) {
        findings.add(new Finding(Outcome.REGRESSION, elsewhere));
        proof.addAll(SetupJudge.quotes(facts, "placement"));
      }
    }
    if (!expected.cpu().isEmpty()) {
      findings.add(cpu(expected.cpu(), facts.cpuFeatures()));
    }
    Outcome worst = Collections.max(findings.stream().map(Finding::outcome).toList());
    String detail =
        findings.stream()
            .filter(finding -> finding.outcome() == worst)
            .map(Finding::detail)
            .collect(joining("; "));
    return Verdict.of(worst, SUBJECT, detail).followedBy(proof);
  }

  private static Finding archs(BuildExpectation expected, ServerFacts facts) {
    List<String> parts = new ArrayList<>();
    if (!expected.archs().isEmpty()) {
      parts.add(list(expected.archs()));
    }
    if (!expected.includes().isEmpty()) {
      parts.add("a list that includes " + list(expected.includes()));
    }
    String wanted = "expected " + String.join(" and ", parts);
    List<Integer> found = facts.cudaArchs();
    if (found == null) {
      return noArchs(wanted, facts);
    }
    boolean met =
        found.containsAll(expected.includes())
            && (expected.archs().isEmpty()
                || Set.copyOf(found).equals(Set.copyOf(expected.archs())));
    String detail = "CUDA ARCHS = " + list(found);
    return met
        ? new Finding(Outcome.PASS, detail)
        : new Finding(Outcome.REGRESSION, detail + ", " + wanted);
  }

  private static Finding noArchs(String wanted, ServerFacts facts) {
    String backend = facts.backend();
    if (backend != null && !backend.equals("CUDA")) {
      return new Finding(
          Outcome.REGRESSION, "no CUDA arch list and the back end is " + backend + ", " + wanted);
    }
    String advice =
        facts.engine() != null
            ? "Expect the back end instead, with @ExpectSetup(\"backend=CUDA\")."
            : facts.cpuFeatures() == null
                ? SetupJudge.MORE_LOG
                : "ik_llama.cpp and builds before 4163 print none: use @ExpectPlacement there.";
    return new Finding(Outcome.VOID, wanted + ", but the log shows no CUDA arch list. " + advice);
  }

  /** The arch list says what was compiled, and is printed just the same when no GPU works. */
  private static @Nullable String notOnCuda(ServerFacts facts) {
    if (facts.gpuFallback() != null || facts.placement() == Placement.CPU) {
      return "the CUDA build fell back to the CPU. Check the driver and CUDA_VISIBLE_DEVICES,"
          + " or pass -ngl 0 if the CPU is meant";
    }
    String backend = facts.backend();
    return backend == null || backend.equals("CUDA") ? null : "the CUDA build runs on " + backend;
  }

  private static Finding cpu(List<String> wanted, @Nullable List<String> found) {
    if (found == null) {
      return new Finding(
          Outcome.VOID,
          "expected %s, but the log shows no CPU features. %s"
              .formatted(list(wanted), SetupJudge.MORE_LOG));
    }
    List<String> missing = wanted.stream().filter(feature -> !found.contains(feature)).toList();
    return missing.isEmpty()
        ? new Finding(Outcome.PASS, "built with " + list(wanted))
        : new Finding(
            Outcome.REGRESSION,
            "built without %s (it has %s)"
                .formatted(list(missing), found.isEmpty() ? "no CPU features" : list(found)));
  }

  /** A warning where the CPU does some of the work without the vector instructions that it has. */
  public static Optional<String> unusedCpuFeatures(ServerFacts facts, Machine machine) {
    List<String> built = facts.cpuFeatures();
    if (built == null || facts.placement() == Placement.GPU || facts.engine() != null) {
      return Optional.empty();
    }
    List<String> unused =
        VECTOR_FEATURES.stream()
            .filter(feature -> machine.cpuFeatures().contains(feature) && !built.contains(feature))
            .toList();
    return unused.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "This llama-server does not use the CPU's "
                + String.join(", ", unused)
                + ", so it is not the fastest build for this machine. For top speed, build"
                + " llama.cpp here and set tokenband.binary.");
  }

  private static String list(List<?> items) {
    return items.stream().map(String::valueOf).collect(joining(","));
  }
}
