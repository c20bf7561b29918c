package dev.tokenband.internal.server.llama.gguf;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;

/** The types of a GGUF metadata value. */
enum ValueType {
  UINT8(0, 1),
  INT8(1, 1),
  UINT16(2, 2),
  INT16(3, 2),
  UINT32(4, 4),
  INT32(5, 4),
  FLOAT32(6, 4),
  BOOL(7, 1),
  STRING(8, 8),
  ARRAY(9, 12),
  UINT64(10, 8),
  INT64(11, 8),
  FLOAT64(12, 8);

  final int id;

  /** The whole size of a number, or the size of what precedes a string's or an array's content. */
  final int fixedBytes;

  ValueType(int id, int fixedBytes) {
    this.id = id;
    this.fixedBytes = fixedBytes;
  }

  static Optional<ValueType> withId(int id) {
    return Arrays.stream(values()).filter(type -> type.id == id).findFirst();
  }

  boolean isWhole() {
    return this != FLOAT32 && this != FLOAT64 && this != STRING && this != ARRAY;
  }

  long readWhole(ByteBuffer in) {
    return switch (fixedBytes) {
      case 1 -> this == INT8 ? in.get() : Byte.toUnsignedLong(in.get());
      case 2 -> this == INT16 ? in.getShort() : Short.toUnsignedLong(in.getShort());
      case 4 -> this == INT32 ? in.getInt() : Integer.toUnsignedLong(in.getInt());
      default -> in.getLong();
    };
  }
}
