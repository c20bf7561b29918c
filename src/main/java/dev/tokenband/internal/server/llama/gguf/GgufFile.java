package dev.tokenband.internal.server.llama.gguf;

import java.nio.file.Path;
import java.util.List;

/**
 * The header of one GGUF file, checked against the file's size.
 *
 * @param headerSha256 the hash of all that precedes the weights
 */
record GgufFile(
    Path path, long bytes, Metadata metadata, List<Tensor> tensors, String headerSha256) {
  static final int MAGIC = 0x46554747;
  static final int VERSION = 3;
  static final int DEFAULT_ALIGNMENT = 32;

  /** A tensor whose data begins {@code start} bytes into the file. */
  record Tensor(String name, long start, long bytes) {}

  static long aligned(long offset, long alignment) {
    return (offset + alignment - 1) / alignment * alignment;
  }
}
