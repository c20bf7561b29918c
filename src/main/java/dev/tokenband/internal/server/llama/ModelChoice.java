package dev.tokenband.internal.server.llama;

import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.server.launch.ServerNeeds;
import dev.tokenband.internal.server.llama.gguf.ModelFile;
import dev.tokenband.internal.server.llama.gguf.SyntheticModels;
import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Which model a llama-server plan names, and whether the workload fits it. */
public final class ModelChoice {
  private static final List<String> MAIN_DOWNLOADS =
      List.of("-hf", "-hfr", "--hf-repo", "-mu", "--model-url", "-dr", "--docker-repo");
  private static final List<String> SIDE_DOWNLOADS = List.of("--hf-repo-draft", "--mmproj-url");
  private static final List<String> EXTEND_CONTEXT =
      List.of("--rope-scaling", "--rope-scale", "--rope-freq-scale", "--override-kv");

  private ModelChoice() {}

  /** Whether the flags name the model themselves, so that the default does not apply. */
  public static boolean namedBy(List<String> args) {
    return args.stream()
        .anyMatch(
            word -> MAIN_DOWNLOADS.contains(word) || word.equals("-m") || word.equals("--model"));
  }

  static boolean downloads(Flags flags) {
    return Stream.concat(MAIN_DOWNLOADS.stream(), SIDE_DOWNLOADS.stream()).anyMatch(flags::has);
  }

  /** Empty where the server downloads the model, and alone knows its path. */
  static Optional<ModelFile> local(LlamaPlan plan, Flags flags, Path cache) {
    if (MAIN_DOWNLOADS.stream().anyMatch(flags::has)) {
      return Optional.empty();
    }
    Optional<String> pasted = flags.value("--model");
    return Optional.of(
        pasted.isEmpty() && SyntheticModels.isSpec(plan.model())
            ? SyntheticModels.open(plan.model(), cache)
            : ModelFile.read(UserPaths.of("The model", pasted.orElse(plan.model()))));
  }

  static void requireFit(ModelFile model, Flags flags, ServerNeeds needs) {
    context(model, flags)
        .ifPresent(
            limit -> needs.requireFit(limit, "the model", "use a model with a longer context"));
  }

  /** Empty where flags extend it. */
  static OptionalInt context(ModelFile model, Flags flags) {
    return EXTEND_CONTEXT.stream().anyMatch(flags::has)
        ? OptionalInt.empty()
        : model.contextLength();
  }

  /** Whether a flag, or its variable, takes the place of the plan's model. */
  static boolean overridden(Flags flags) {
    return flags.has("--model") || MAIN_DOWNLOADS.stream().anyMatch(flags::has);
  }

  static Setup.Model identity(LlamaPlan plan, Flags flags, ModelFile model) {
    boolean embedded = SyntheticModels.isSpec(plan.model()) && !overridden(flags);
    return new Setup.Model(
        embedded ? plan.model() : String.valueOf(model.path().getFileName()),
        model.path().toString(),
        model.bytes(),
        model.architecture(),
        model.fingerprint());
  }
}
