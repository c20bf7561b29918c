package dev.tokenband.internal.frontend.cli;

import dev.tokenband.internal.server.llama.gguf.ModelFile;
import dev.tokenband.internal.server.llama.gguf.SyntheticModels;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "model",
    description = "Write an embedded model as a GGUF file.",
    footer = {
      "",
      "Options of a SPEC: layers, width, ffn, context, seed, vocab; for moe also experts and active.",
      "Example: tokenband model synthetic:dense,layers=21 slower.gguf"
    })
final class ModelCommand extends Subcommand {

  @Parameters(
      index = "0",
      paramLabel = "SPEC",
      description = {
        "synthetic:dense, synthetic:tiny, synthetic:moe or",
        "synthetic:mtp, with options after commas."
      })
  private String spec = "";

  @Parameters(index = "1", paramLabel = "FILE", description = "The file to write.")
  private String target = "";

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
    out()
        .println(
            "Wrote %s: architecture %s, %s %s, %s MB"
                .formatted(
                    UserPaths.shown(file),
                    model.architecture(),
                    model.layers(),
                    model.layers() == 1 ? "layer" : "layers",
                    Numbers.fixed(model.bytes() / 1e6, 1)));
    return Main.FINE;
  }
}
