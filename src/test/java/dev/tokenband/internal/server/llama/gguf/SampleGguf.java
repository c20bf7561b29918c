package dev.tokenband.internal.server.llama.gguf;

import dev.tokenband.internal.support.Disk;
import java.nio.file.Path;
import java.util.List;

/** A hand-sized GGUF file of the architecture "a", to stand for layouts too large to keep. */
final class SampleGguf {
  private final GgufWriter writer = new GgufWriter();

  SampleGguf() {
    writer.put(Metadata.ARCHITECTURE, MetadataValue.of("a"));
  }

  SampleGguf with(String key, MetadataValue value) {
    writer.put(key, value);
    return this;
  }

  SampleGguf with(String key, int number) {
    return with("a." + key, MetadataValue.of(number));
  }

  /** Adds tensors of that many bytes each. */
  SampleGguf tensors(int bytes, String... names) {
    for (String name : names) {
      writer.add(
          new GgufWriter.Tensor(
              name, TensorType.I8, List.of(bytes), out -> out.write(new byte[bytes])));
    }
    return this;
  }

  Path writeTo(Path file) {
    Disk.replace(file, writer::writeTo);
    return file;
  }
}
