package dev.tokenband.internal.host.fence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.support.Secrets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ServerLogTest {
  @TempDir Path folder;

  @Property(seed = "20240607", tries = 500)
  void maskingDoesNotDependOnWhereReadsEnd(
      @ForAll @Size(max = 30) List<@IntRange(max = 6) Integer> picks, @ForAll long seed) {
    List<String> pieces = List.of("sk-é", "sk-é-long", "sk-", "s", "-lo", " ", "\n");
    Secrets secrets = Secrets.NONE.and("sk-é,sk-é-long");
    String text = picks.stream().map(pieces::get).collect(joining());
    byte[] bytes = text.getBytes(UTF_8);

    SecretFilter filter = new SecretFilter(secrets);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Random random = new Random(seed);
    for (int at = 0; at < bytes.length; ) {
      int length = Math.min(1 + random.nextInt(9), bytes.length - at);
      out.writeBytes(filter.next(Arrays.copyOfRange(bytes, at, bytes.length), length));
      at += length;
    }
    out.writeBytes(filter.rest());

    assertThat(out.toString(UTF_8)).isEqualTo(secrets.mask(text));
  }

  @Test
  void aLineWithoutAnEndIsPassedOnAtOnce() {
    byte[] dots = "loading ....".getBytes(UTF_8);
    assertThat(new SecretFilter(Secrets.NONE.and("hunter2")).next(dots, dots.length))
        .isEqualTo(dots);
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void bothStreamsAreKeptInOrderByteForByteButForSecrets() {
    ServerProcess server = run("printf 'a\\377'; printf ' hun' >&2; sleep 0.1; printf 'ter2 hunt'");
    assertThat(folder.resolve("server.log"))
        .hasBinaryContent("a\u00ff *** hunt".getBytes(StandardCharsets.ISO_8859_1));
    assertThat(server.logProblem()).isEmpty();
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aFloodKeepsItsStartAndItsEnd() throws IOException {
    int flood = ServerLog.HEAD_BYTES + 5 * ServerLog.TAIL_BYTES;
    ServerProcess server = run("echo first; head -c " + flood + " /dev/zero; echo last");
    String log = Files.readString(folder.resolve("server.log")).replace("\0", "");
    int leftOut = 4 * ServerLog.TAIL_BYTES + "first\nlast\n".length();
    assertThat(log).isEqualTo("first\n\n[tokenband] " + leftOut + " bytes left out\nlast\n");
    assertThat(Files.size(folder.resolve("server.log")))
        .isLessThan(ServerLog.HEAD_BYTES + ServerLog.TAIL_BYTES + 100);
    assertThat(server.logProblem().orElseThrow()).startsWith("The server flooded its log");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aLogAtTheLimitIsWhole() {
    int limit = ServerLog.HEAD_BYTES + ServerLog.TAIL_BYTES;
    assertThat(run("head -c " + limit + " /dev/zero").logProblem()).isEmpty();
    assertThat(folder.resolve("server.log")).hasSize(limit);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFullDiskIsNamedAndDoesNotStallTheServer() throws IOException {
    Files.createSymbolicLink(folder.resolve("server.log"), Path.of("/dev/full"));
    assertThat(run("head -c 1000000 /dev/zero").logProblem().orElseThrow())
        .contains("server.log: the disk is full. Free some space");
    Files.delete(folder.resolve("server.log"));
  }

  private ServerProcess run(String script) {
    try (FencedLaunch launch = FencedLaunch.prepare(FencePlan.NONE, true, folder)) {
      ServerProcess server = Scripts.start(launch, folder, script);
      assertThat(Scripts.exitCode(server)).isZero();
      return server;
    }
  }
}
