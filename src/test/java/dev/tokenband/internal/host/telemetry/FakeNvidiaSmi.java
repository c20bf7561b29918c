package dev.tokenband.internal.host.telemetry;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.testing.Scripts;
import java.nio.file.Path;

/** A script that answers as nvidia-smi does, from files that a test can change while it runs. */
final class FakeNvidiaSmi {
  private static final String SCRIPT =
      """
      cd "$(dirname "$0")" || exit 1
      case "$1" in
        --query-gpu=index,name) cat names ;;
        --query-compute-apps=pid,used_memory) cat holders ;;
        --query-gpu=index,memory.used,memory.total,power.draw,clocks.sm,clocks.mem)
          echo $$ > pid
          [ ! -e delay ] || sleep "$(cat delay)"
          case "$3" in --id=*) exec grep "^${3#--id=}," sensors ;; esac
          cat sensors || exit 9
          while [ "$3" = -lms ]; do sleep 0.05; cat sensors || exit 9; done ;;
        *) exit 2 ;;
      esac
      """;

  private final Path folder;

  FakeNvidiaSmi(Path folder) {
    this.folder = folder;
    Scripts.write(folder.resolve("nvidia-smi"), SCRIPT);
  }

  FakeNvidiaSmi answers(String query, String... lines) {
    Disk.replace(folder.resolve(query), String.join("\n", lines) + "\n");
    return this;
  }

  Gpus gpus() {
    return new NvidiaSmi(folder.resolve("nvidia-smi"));
  }

  long lastPid() {
    return requireNonNull(KernelFiles.number(KernelFiles.read(folder.resolve("pid"))));
  }
}
