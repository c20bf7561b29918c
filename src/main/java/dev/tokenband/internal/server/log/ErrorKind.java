package dev.tokenband.internal.server.log;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The kinds of line that explain an exit, the most telling first. */
enum ErrorKind {
  ARGUMENT(
      true,
      "",
      "error: (?:invalid|unknown) (?:argument|parameter)|error while handling (?:argument|environment)"),
  LIBRARY(true, "", "\\S+: error while loading shared libraries|dyld\\S*: Library not loaded"),
  PORT(true, "", "couldn't bind (?:HTTP )?(?:to )?server socket"),
  MEMORY(
      false,
      "out of memory",
      "allocating .*(?:failed|out of memory)|(?:failed|unable) to allocate (?!.* pinned memory)"
          + "|\\S+ Not enough memory|Device memory allocation of size|insufficient memory"
          + "|\\S+ Error(?:OutOfDevice|OutOfHost)Memory|Insufficient Memory"),
  GPU(
      true,
      "",
      "(?:CUDA|ROCm|MUSA|SYCL) error: |(?:\\S+ )?(?:ERROR: )?\\w+ kernel .* has no device code"),
  NO_MTP_LAYERS(false, "failed to create MTP context", "context type MTP requested but"),
  MODEL_FILE(
      false,
      "the model could not be loaded",
      "failed to (?:open GGUF file|read magic|read header)|invalid magic|error loading model"),
  DRAFT(
      false,
      "",
      "failed to (?:create (?:MTP context|draft context|speculator)|load draft model)"
          + "|speculative decode is not supported|the draft model (?!.*translated).* is not compatible"),
  CONTEXT(
      false,
      "",
      "failed to (?:initialize the|create) context(?!.* requires ctx_other)|V cache quantization requires"),
  MODEL(false, "", "(?:failed|unable) to load (?:multimodal )?model"),
  EXCEPTION(true, "", "what\\(\\): |libc\\+\\+abi: terminating"),
  ABORT(
      true,
      "",
      "(?:\\S+:\\d+: )?GGML_ASSERT|\\S+\\.(?:c|cpp|cu|cuh|m|h):\\d+: (?:fatal error|\\w+ error$)"),
  SIGNAL(
      true,
      "",
      "terminate called|(?:\\S+: line \\d+: +\\d+ )?"
          + "(?:Segmentation fault|Illegal instruction|Bus error|Aborted|Killed)(?:$|  | \\(core|: \\d)"),
  EXIT(true, "", "exiting due to ");

  private static final List<ErrorKind> ALL = List.of(values());

  private final boolean fatal;
  private final String heading;
  private final Pattern pattern;

  ErrorKind(boolean fatal, String heading, String pattern) {
    this.fatal = fatal;
    this.heading = heading;
    this.pattern = Pattern.compile(pattern);
  }

  static @Nullable ErrorKind of(LogLine line) {
    // Errors are never logged at the info level, so most lines can be skipped here.
    if (line.level() == 'I' || line.level() == 'D') {
      return null;
    }
    String said = said(line);
    for (ErrorKind fault : ALL) {
      if (fault.pattern.matcher(said).lookingAt()) {
        return fault;
      }
    }
    return null;
  }

  /** The message, keeping a leading name that belongs to it and is not the logging function's. */
  private static String said(LogLine line) {
    return switch (line.source()) {
      case "error" -> line.startsWith("Insufficient") ? line.message() : "error: " + line.message();
      case "what" -> line.text();
      default -> line.message();
    };
  }

  /** Whether the line alone shows that the server ended. After the others it may recover. */
  boolean fatal() {
    return fatal;
  }

  String describe(LogLine line) {
    return (heading.isEmpty() ? "" : heading + ": ") + LogLine.quote(said(line));
  }
}
