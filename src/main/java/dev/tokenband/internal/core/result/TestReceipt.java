package dev.tokenband.internal.core.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tokenband.internal.core.plan.Work;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The content of receipt.json; docs/file-formats.md describes each key.
 *
 * @param test the class and method, such as com.example.SpeedTest#decode
 * @param rowId a file-safe name for this invocation of the test
 * @param invocation which one of a repeated or parameterized test, such as "2", or empty
 * @param repeatCommand the command that runs this test again
 * @param outcome null while the test runs
 * @param error the message of an error or of the test method's own failure
 * @param fencesMissed why each of the other fences did not hold
 * @param displayName the name that the test framework shows, if it says more than {@code test}
 * @param arguments the values of a parameterized invocation, in order
 * @param work null where the annotations were wrong, and in receipts of 0.1.0
 * @param machineName what the user called the machine
 */
public record TestReceipt(
    int schemaVersion,
    String kind,
    String label,
    String rowId,
    String test,
    String invocation,
    String repeatCommand,
    @Nullable Outcome outcome,
    @Nullable String error,
    String state,
    String lastPhase,
    @Nullable EndStatus endStatus,
    String started,
    String written,
    List<Verdict> verdicts,
    List<String> warnings,
    @Nullable String band,
    @Nullable BuildArchProof buildArch,
    @Nullable DraftHeadProof draftHead,
    @Nullable String placement,
    List<String> fencesHeld,
    Map<String, String> fencesMissed,
    String identity,
    String cpuReceipt,
    List<String> serverExtra,
    @Nullable Long innerPid,
    @Nullable Integer innerRc,
    @Nullable Double loadSeconds,
    Machine machine,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String machineName,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String hostName,
    @Nullable Setup setup,
    List<Series> series,
    List<Run> runs,
    List<Load> loads,
    @Nullable Comparison comparison,
    @Nullable SweepRecord sweep,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String displayName,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> arguments,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Work work,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable AnswerRecord answers,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable CauseRecord cause) {

  public static final int SCHEMA_VERSION = 2;

  public static final String FILE_NAME = "receipt.json";

  /** Where and when the test ended; {@code t} is in seconds since the epoch. */
  public record EndStatus(String phase, int runs, double t, String utc) {}

  /** The arch list read at ready. {@code want} and {@code ok} are null if none was expected. */
  public record BuildArchProof(
      boolean atReady,
      @Nullable Boolean ok,
      @Nullable String read,
      @Nullable String want,
      String readAt,
      String verdict) {}

  /** The draft head's state at ready. {@code ok} is null if none was expected. */
  public record DraftHeadProof(
      boolean atReady,
      @Nullable Boolean ok,
      String mode,
      List<String> proofLines,
      String readAt,
      String verdict) {}

  /** The declared length of an answer. In a receipt of 0.1.0, only single requests show it. */
  public OptionalInt answerTokens() {
    return work != null
        ? OptionalInt.of(work.tokens())
        : runs.stream()
            .filter(run -> run.kind().equals("decode") && run.decodeTokS() != null)
            .mapToInt(Run::outputTokens)
            .findFirst();
  }
}
