package dev.tokenband.internal.frontend.cli;

import dev.tokenband.internal.frontend.yaml.YamlSchema;
import picocli.CommandLine.Command;

@Command(
    name = "schema",
    description = "Print the JSON Schema of the YAML files that run reads, for editors.")
final class SchemaCommand extends Subcommand {

  @Override
  public Integer call() {
    out().println(YamlSchema.text().strip());
    return Main.FINE;
  }
}
