package dev.tokenband.internal.server.log;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads from log lines whether speculative decoding is loaded, refused, absent or not shown. */
final class DraftLines {
  private static final String MTP = "draft-mtp";
  private static final String DRAFT_MODEL = "draft-model";
  private static final List<String> CONFIRMATIONS =
      List.of("speculative decoding context initialized", "MTP context ready");
  private static final List<String> REFUSALS =
      List.of(
          "context type MTP requested but",
          "failed to create MTP context",
          "failed to load draft model",
          "failed to create draft context",
          "failed to create speculator",
          "failed to initialize speculative decoding context",
          "failed to initialize MTP speculative context",
          "speculative decode is not supported",
          "speculative decoding is not supported",
          "speculative decoding not supported",
          "Speculative decoding is currently limited",
          "draft model is not specified",
          "target GGUF contains no MTP tail",
          "MTP speculative stage requested, but",
          "MTP is not supported");
  private static final List<String> ABSENCES =
      List.of(
          "no implementations specified for speculative decoding",
          "speculative decoding context not initialized");
  private static final Pattern ADDED =
      Pattern.compile("adding speculative implementation '([\\w-]{1,40})'");
  private static final Pattern DETECTED =
      Pattern.compile("auto-detected speculative type '([\\w-]{1,40})'");
  private static final Pattern STATISTICS = Pattern.compile("statistics ++([\\w-]{1,40}): #calls");
  private static final Pattern DRAFTED =
      Pattern.compile("draft acceptance.*?/ *+[1-9]\\d* generated");

  private boolean confirmed;
  private boolean drafted;
  private boolean refused;
  private boolean absent;
  private boolean loadedDraftModel;
  private boolean mayDropSilently;
  private final Set<String> types = new LinkedHashSet<>();
  private @Nullable String attempted;
  private final QuotedLines proof = new QuotedLines();

  /** Whether the lines that follow are about a draft model or head, and not the main model. */
  static boolean isAttempt(LogLine line) {
    return line.startsWith("loading draft model") || line.startsWith("creating MTP draft context");
  }

  void accept(LogLine line) {
    if (proves(line)) {
      proof.add(line);
    }
    // Builds with these lines load a draft model and, unless a type is given, drop it.
    mayDropSilently |= line.startsWith("verbosity = ") || line.startsWith("initializing, n_slots");
  }

  private boolean proves(LogLine line) {
    MatchResult match;
    if (line.startsWithAny(CONFIRMATIONS)) {
      confirmed = true;
      attempted = line.startsWith("MTP") ? MTP : attempted;
    } else if (line.startsWithAny(REFUSALS) || isIncompatible(line)) {
      refused = true;
      confirmed = false;
      // "failed to create MTP context" is printed for a draft context of any type.
      attempted = attempted == null && line.message().contains("MTP") ? MTP : attempted;
    } else if (line.startsWithAny(ABSENCES)) {
      absent = true;
    } else if (isAttempt(line)) {
      loadedDraftModel |= line.startsWith("loading");
      attempted = !line.startsWith("loading") ? MTP : attempted == null ? DRAFT_MODEL : attempted;
    } else if ((match = line.match(DETECTED)) != null) {
      attempted = match.group(1);
    } else if ((match = line.match(ADDED)) != null || (match = line.match(STATISTICS)) != null) {
      return types.size() < 20 && types.add(typeName(match.group(1)));
    } else if (!drafted && line.match(DRAFTED) != null) {
      drafted = true;
    } else {
      return false;
    }
    return true;
  }

  private static boolean isIncompatible(LogLine line) {
    return line.startsWith("the draft model")
        && line.message().contains("is not compatible")
        && !line.message().contains("will be translated");
  }

  private static String typeName(String printed) {
    return switch (printed) {
      case "mtp" -> MTP;
      case "draft" -> DRAFT_MODEL;
      default -> printed.replace('_', '-');
    };
  }

  private String state(boolean ready) {
    if (confirmed || drafted) {
      return "loaded";
    }
    if (refused || absent) {
      return refused ? "refused" : "none";
    }
    boolean survived = !types.isEmpty() || (loadedDraftModel && !mayDropSilently);
    return ready && survived ? "loaded" : "unknown";
  }

  void report(FoundFacts found, boolean ready) {
    found.draftState = state(ready);
    String type = types.isEmpty() ? attempted : String.join(",", types);
    found.draftType = found.draftState.equals("none") ? null : type;
    found.prove("draft", proof);
  }
}
