package dev.tokenband;

import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.run.ReceiptView;
import java.nio.file.Path;
import java.util.List;
import org.apiguardian.api.API;

/** Reads result files, so that a build can gate on figures that were measured elsewhere. */
@API(status = API.Status.STABLE, since = "0.1.0")
public final class Results {
  private Results() {}

  /**
   * {@return the file's figures} It is recognised by its content: Tokenband's own files, registry
   * sweeps, and the output of llama-bench, {@code vllm bench serve} and llama-benchy. A file that
   * cannot be read throws an unchecked exception that names the cause and the place.
   */
  public static Receipt read(Path file) {
    return read(file, new String[0]);
  }

  /**
   * {@return the figures of the rows that hold each text in {@code only}} A file with several
   * models or flags needs this: {@code "gpt-oss 20B"}, {@code "n_threads=8"} or {@code "row 16"}.
   */
  public static Receipt read(Path file, String... only) {
    ResultFile content = ResultFiles.read(file, List.of(only));
    return new ReceiptView(() -> content);
  }
}
