package dev.tokenband.internal.results.report;

import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.UserPaths;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The markers by which Jenkins and GitLab link a test to its files. */
final class Attachments {
  private static final List<String> FILES =
      List.of(TestReceipt.FILE_NAME, "server.log", TelemetryLog.FILE_NAME);
  private static final Pattern BREAKS_MARKER = Pattern.compile("[\\[\\]|\\p{Cc}]");

  private Attachments() {}

  /** None outside those two systems, where they would only clutter the console. */
  static List<String> markers(Path receiptFile, Map<String, String> environment) {
    Path folder = Disk.folderOf(receiptFile).normalize();
    Stream<Path> files = FILES.stream().map(folder::resolve).filter(Files::isRegularFile);
    String gitlabProject = environment.getOrDefault("CI_PROJECT_DIR", "");
    if (!gitlabProject.isEmpty()) {
      // GitLab reads one marker, and finds it among the artifacts by its path in the project.
      Path project = UserPaths.of("CI_PROJECT_DIR", gitlabProject).normalize();
      return marked(
          files
              .filter(file -> file.startsWith(project))
              .limit(1)
              .map(file -> project.relativize(file).toString().replace(File.separatorChar, '/')));
    }
    boolean jenkins =
        environment.containsKey("JENKINS_URL") || environment.containsKey("JENKINS_HOME");
    return jenkins ? marked(files.map(Path::toString)) : List.of();
  }

  private static List<String> marked(Stream<String> paths) {
    return paths
        .filter(path -> !BREAKS_MARKER.matcher(path).find())
        .map(path -> "[[ATTACHMENT|" + path + "]]")
        .toList();
  }
}
