package dev.tokenband.internal.frontend.cli;

import dev.tokenband.internal.server.llama.gguf.ModelFile;
import dev.tokenband.internal.server.llama.gguf.SyntheticModels;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "model",
    description = "Write an embedded model as a GGUF file.",
    footer = {
      "",
      "Options of a SPEC: layers, width, ffn, context, seed, vocab; for moe also experts and active.",
      "Example: tokenband model synthetic:dense,layers=21 slower.gguf"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ModelCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Parameters(
      index = "0",
      paramLabel = "SPEC",
      description = {
        "synthetic:dense, synthetic:tiny, synthetic:moe or",
        "synthetic:mtp, with options after commas."
      })
  private String spec;

  @Parameters(index = "1", paramLabel = "FILE", description = "The file to write.")
  private String target;

  @Option(names = "--force", description = "Replace a file that is not an embedded model.")
  private boolean force;

  @Override
  public Integer call() {
    SyntheticModels.validate(spec);
    Path file = UserPaths.of("FILE", target);
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new TokenbandException(
          file + " is not a regular file. Name the file to write, such as model.gguf.");
    }
    if (!force && file.toFile().length() > 0 && !SyntheticModels.wrote(file)) {
      throw new TokenbandException(
          file
              + " exists and is not an embedded model. Choose another name, or add --force to replace it.");
    }
    SyntheticModels.write(spec, file);
    ModelFile model = ModelFile.read(file);
    command
        .commandLine()
        .getOut()
        .println(
            "Wrote "
                + UserPaths.shown(file)
                + ": architecture "
                + model.architecture()
                + ", "
                + model.layers()
                + (model.layers() == 1 ? " layer, " : " layers, ")
                + Numbers.fixed(model.bytes() / 1e6, 1)
                + " MB");
    return Main.FINE;
  }
}
