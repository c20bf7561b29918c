package dev.tokenband.internal.server.llama.gguf;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads a GGUF header from the start of a file, never trusting a length that the file states. */
final class HeaderParser {
  static final int MAX_HEADER_MIB = 128;
  static final int MAX_ENTRIES = 1 << 16;
  private static final int READ_AHEAD_BYTES = 1 << 16;
  private static final int MAX_DIMENSIONS = 4;

  private final Path file;
  private final long fileBytes;
  private final InputStream source;
  private byte[] loaded = {};
  private ByteBuffer header = MetadataValue.allocate(0);

  private HeaderParser(Path file, long fileBytes, InputStream source) {
    this.file = file;
    this.fileBytes = fileBytes;
    this.source = source;
  }

  private record Entry(String name, long elements, int typeId, long offset) {}

  static GgufFile read(Path file) {
    ModelErrors.requireFile(file);
    try (InputStream source = Files.newInputStream(file)) {
      return new HeaderParser(file, Files.size(file), source).parse();
    } catch (ArithmeticException e) {
      throw ModelErrors.damaged(file, "a tensor has an impossible size");
    } catch (IOException e) {
      throw TokenbandException.cannot("read the model " + file, e);
    }
  }

  private GgufFile parse() throws IOException {
    if (need(Math.min(4, fileBytes)).remaining() < 4 || header.getInt() != GgufFile.MAGIC) {
      throw ModelErrors.notGguf(file, new String(loaded, 0, header.limit(), UTF_8));
    }
    int version = need(4).getInt();
    if (version != 2 && version != GgufFile.VERSION) {
      throw ModelErrors.otherVersion(file, version);
    }
    int tensorCount = count("tensors");
    int keyCount = count("keys");
    Map<String, MetadataValue> values = new LinkedHashMap<>();
    for (int i = 0; i < keyCount; i++) {
      values.put(string(), value());
    }
    List<Entry> entries = new ArrayList<>();
    for (int i = 0; i < tensorCount; i++) {
      entries.add(entry());
    }
    Metadata metadata = new Metadata(values);
    String hash = Hashes.sha256(Arrays.copyOf(loaded, header.position()));
    return new GgufFile(file, fileBytes, metadata, place(entries, metadata), hash);
  }

  private int count(String what) throws IOException {
    long count = need(8).getLong();
    if (count < 0 || count > MAX_ENTRIES) {
      throw ModelErrors.damaged(
          file,
          "it lists %s %s (the limit is %s)"
              .formatted(Long.toUnsignedString(count), what, MAX_ENTRIES));
    }
    return (int) count;
  }

  private String string() throws IOException {
    long length = need(8).getLong();
    int start = skip(length);
    return new String(loaded, start, (int) length, UTF_8);
  }

  private MetadataValue value() throws IOException {
    ValueType outer = valueType();
    boolean isArray = outer == ValueType.ARRAY;
    ValueType type = isArray ? valueType() : outer;
    long count = isArray ? need(8).getLong() : 1;
    if (type == ValueType.ARRAY || count < 0 || count > Integer.MAX_VALUE) {
      throw ModelErrors.damaged(file, "it holds an array that llama.cpp cannot read");
    }
    int start = header.position();
    if (type == ValueType.STRING) {
      for (long i = 0; i < count; i++) {
        skip(need(8).getLong());
      }
    } else {
      skip(count * type.fixedBytes);
    }
    return new MetadataValue(
        type, isArray, (int) count, header.slice(start, header.position() - start));
  }

  private ValueType valueType() throws IOException {
    int id = need(4).getInt();
    return ValueType.withId(id)
        .orElseThrow(() -> ModelErrors.damaged(file, "it holds a value of the unknown type " + id));
  }

  private Entry entry() throws IOException {
    String name = string();
    int dimensions = need(4).getInt();
    if (dimensions < 0 || dimensions > MAX_DIMENSIONS) {
      throw ModelErrors.damaged(file, "a tensor has " + dimensions + " dimensions");
    }
    long elements = 1;
    for (int i = 0; i < dimensions; i++) {
      elements = Math.multiplyExact(elements, size());
    }
    return new Entry(name, elements, need(4).getInt(), size());
  }

  private long size() throws IOException {
    long size = need(8).getLong();
    if (size < 0) {
      throw ModelErrors.damaged(file, "a tensor has an impossible size");
    }
    return size;
  }

  /** A tensor of an unknown type takes all the room up to the next one. */
  private List<GgufFile.Tensor> place(List<Entry> entries, Metadata metadata) {
    long alignment = metadata.number("general.alignment").orElse(GgufFile.DEFAULT_ALIGNMENT);
    if (alignment < 1 || Long.bitCount(alignment) != 1) {
      throw ModelErrors.damaged(file, "its alignment is " + alignment);
    }
    long dataStart = GgufFile.aligned(header.position(), alignment);
    entries.sort(Comparator.comparingLong(Entry::offset));
    List<GgufFile.Tensor> tensors = new ArrayList<>();
    long end = 0;
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      long next = i + 1 < entries.size() ? entries.get(i + 1).offset() : fileBytes - dataStart;
      long bytes =
          TensorType.withId(entry.typeId())
              .map(type -> type.bytes(entry.elements()))
              .orElse(Math.max(1, next - entry.offset()));
      long start = Math.addExact(dataStart, entry.offset());
      tensors.add(new GgufFile.Tensor(entry.name(), start, bytes));
      end = Math.max(end, Math.addExact(start, bytes));
    }
    if (end > fileBytes) {
      throw ModelErrors.cutShort(file, "it has " + fileBytes + " of " + end + " bytes");
    }
    return tensors;
  }

  /** Returns where the skipped bytes begin. */
  private int skip(long bytes) throws IOException {
    int start = need(bytes).position();
    header.position(start + (int) bytes);
    return start;
  }

  /** The header, with at least that many bytes left to read. */
  private ByteBuffer need(long bytes) throws IOException {
    if (bytes >= 0 && bytes <= header.remaining()) {
      return header;
    }
    int position = header.position();
    long limit = (long) MAX_HEADER_MIB << 20;
    if (bytes < 0 || bytes > limit - position) {
      throw ModelErrors.damaged(file, "its header is over the limit of " + MAX_HEADER_MIB + " MiB");
    }
    int have = header.limit();
    long wanted = Math.max(position + bytes, 2L * have + READ_AHEAD_BYTES);
    loaded = Arrays.copyOf(loaded, (int) Math.min(wanted, Math.min(limit, fileBytes)));
    have += source.readNBytes(loaded, have, loaded.length - have);
    if (position + bytes > have) {
      throw ModelErrors.cutShort(file, "it ends inside its header, after " + fileBytes + " bytes");
    }
    header = ByteBuffer.wrap(loaded, 0, have).order(LITTLE_ENDIAN).position(position);
    return header;
  }
}
