package dev.tokenband.internal.frontend.cli;

import dev.tokenband.internal.results.read.ResultAudit;
import dev.tokenband.internal.support.UserPaths;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "audit",
    description = "Say whether a result file can be trusted. Notes exit 0; findings exit 1.",
    footer = {
      "",
      "Findings: repeats that disagree; memory that jumps or nears its limit; withheld, underfilled, overloaded or failed rows; figures that contradict one another.",
      ShowCommand.KNOWN_FILES
    })
final class AuditCommand extends Subcommand {

  @Parameters(paramLabel = "FILE", description = "A result file, recognised by its content.")
  private String file = "";

  @Override
  public Integer call() {
    ResultAudit audit = ResultAudit.of(UserPaths.of("FILE", file));
    out()
        .println(
            "%s: %s, %s"
                .formatted(
                    audit.kind(),
                    count(audit.findings(), "finding"),
                    count(audit.notes(), "note")));
    audit.findings().forEach(finding -> out().println("FINDING " + finding));
    audit.notes().forEach(note -> out().println("note    " + note));
    return audit.findings().isEmpty() ? Main.FINE : Main.FINDING;
  }

  private static String count(List<String> items, String noun) {
    return (items.isEmpty() ? "no" : items.size()) + " " + noun + (items.size() == 1 ? "" : "s");
  }
}
