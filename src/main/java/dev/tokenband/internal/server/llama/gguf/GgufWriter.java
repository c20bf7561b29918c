package dev.tokenband.internal.server.llama.gguf;

import dev.tokenband.internal.support.Disk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes a GGUF version 3 file. Weights are streamed, so a model may be larger than the heap. */
final class GgufWriter {
  private final Map<String, MetadataValue> metadata = new LinkedHashMap<>();
  private final List<Tensor> tensors = new ArrayList<>();

  /** A tensor to write. Its first dimension is the length of a row. */
  record Tensor(String name, TensorType type, List<Integer> dimensions, Disk.Content data) {
    long bytes() {
      return type.bytes(dimensions.stream().mapToLong(d -> d).reduce(1, Math::multiplyExact));
    }
  }

  void put(String key, MetadataValue value) {
    metadata.put(key, value);
  }

  void add(Tensor tensor) {
    tensors.add(tensor);
  }

  long weightBytes() {
    return tensors.stream().mapToLong(Tensor::bytes).sum();
  }

  void writeTo(OutputStream out) throws IOException {
    byte[] header = header();
    out.write(header);
    out.write(padding(header.length));
    for (Tensor tensor : tensors) {
      tensor.data().writeTo(out);
      out.write(padding(tensor.bytes()));
    }
  }

  private byte[] header() {
    Header out = new Header();
    out.int32(GgufFile.MAGIC);
    out.int32(GgufFile.VERSION);
    out.int64(tensors.size());
    out.int64(metadata.size());
    metadata.forEach(out::entry);
    long offset = 0;
    for (Tensor tensor : tensors) {
      out.string(tensor.name());
      out.int32(tensor.dimensions().size());
      tensor.dimensions().forEach(out::int64);
      out.int32(tensor.type().id);
      out.int64(offset);
      offset += GgufFile.aligned(tensor.bytes(), GgufFile.DEFAULT_ALIGNMENT);
    }
    return out.toByteArray();
  }

  private static byte[] padding(long written) {
    return new byte[(int) (GgufFile.aligned(written, GgufFile.DEFAULT_ALIGNMENT) - written)];
  }

  private static final class Header extends ByteArrayOutputStream {
    void int32(int number) {
      writeBytes(MetadataValue.allocate(4).putInt(number).array());
    }

    void int64(long number) {
      writeBytes(MetadataValue.allocate(8).putLong(number).array());
    }

    void string(String text) {
      writeBytes(MetadataValue.of(text).storedElements());
    }

    void entry(String key, MetadataValue value) {
      string(key);
      if (value.isArray) {
        int32(ValueType.ARRAY.id);
        int32(value.type.id);
        int64(value.count);
      } else {
        int32(value.type.id);
      }
      writeBytes(value.storedElements());
    }
  }
}
