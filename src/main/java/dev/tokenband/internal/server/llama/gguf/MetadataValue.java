package dev.tokenband.internal.server.llama.gguf;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * One metadata value, kept as it is stored, so that a large vocabulary costs nothing until it is
 * used. A single value reads as a list of one, and a value of another type as an empty list.
 */
final class MetadataValue {
  final ValueType type;
  final boolean isArray;
  final int count;
  private final ByteBuffer elements;

  MetadataValue(ValueType type, boolean isArray, int count, ByteBuffer elements) {
    this.type = type;
    this.isArray = isArray;
    this.count = count;
    this.elements = elements;
  }

  static MetadataValue of(int number) {
    return new MetadataValue(ValueType.UINT32, false, 1, allocate(4).putInt(0, number));
  }

  static MetadataValue of(float number) {
    return new MetadataValue(ValueType.FLOAT32, false, 1, allocate(4).putFloat(0, number));
  }

  static MetadataValue of(String text) {
    return new MetadataValue(ValueType.STRING, false, 1, ofStrings(List.of(text)).elements);
  }

  static MetadataValue ofInts(int... numbers) {
    ByteBuffer out = allocate(4 * numbers.length);
    out.asIntBuffer().put(numbers);
    return new MetadataValue(ValueType.INT32, true, numbers.length, out);
  }

  static MetadataValue ofFloats(float... numbers) {
    ByteBuffer out = allocate(4 * numbers.length);
    out.asFloatBuffer().put(numbers);
    return new MetadataValue(ValueType.FLOAT32, true, numbers.length, out);
  }

  static MetadataValue ofStrings(List<String> texts) {
    List<byte[]> encoded = texts.stream().map(text -> text.getBytes(UTF_8)).toList();
    ByteBuffer out = allocate(encoded.stream().mapToInt(bytes -> 8 + bytes.length).sum());
    encoded.forEach(bytes -> out.putLong(bytes.length).put(bytes));
    return new MetadataValue(ValueType.STRING, true, texts.size(), out.flip());
  }

  static ByteBuffer allocate(int bytes) {
    return ByteBuffer.allocate(bytes).order(LITTLE_ENDIAN);
  }

  long[] numbers() {
    long[] numbers = new long[type.isWhole() ? count : 0];
    ByteBuffer in = open();
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = type.readWhole(in);
    }
    return numbers;
  }

  /** Bytes that are not UTF-8 become U+FFFD. */
  List<String> strings() {
    List<String> strings = new ArrayList<>();
    ByteBuffer in = open();
    while (type == ValueType.STRING && in.hasRemaining()) {
      byte[] bytes = new byte[(int) in.getLong()];
      in.get(bytes);
      strings.add(new String(bytes, UTF_8));
    }
    return strings;
  }

  byte[] storedElements() {
    byte[] bytes = new byte[elements.remaining()];
    open().get(bytes);
    return bytes;
  }

  private ByteBuffer open() {
    return elements.duplicate().order(LITTLE_ENDIAN);
  }
}
