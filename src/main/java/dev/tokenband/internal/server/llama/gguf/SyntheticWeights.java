package dev.tokenband.internal.server.llama.gguf;

import dev.tokenband.internal.support.Hashes;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;

/**
 * Seeded tensors. Each has a generator of its own, so an added layer leaves the others as they
 * were. {@link Random} is used because its algorithm is specified: every JVM gives the same bytes.
 */
record SyntheticWeights(int seed) {
  /** The standard deviation of a uniformly random signed byte. */
  private static final double BYTE_DEVIATION = 73.6;

  private static final int SCALE_BYTES = 2;

  /** A Q8_0 matrix, or a stack of them, that multiplies the size of its input by {@code gain}. */
  GgufWriter.Tensor matrix(String name, double gain, Integer... dimensions) {
    return matrix(name, gain, row -> true, dimensions);
  }

  /** The rows that are not {@code live} hold zeros. */
  GgufWriter.Tensor matrix(String name, double gain, IntPredicate live, Integer... dimensions) {
    List<Integer> shape = List.of(dimensions);
    return new GgufWriter.Tensor(
        name, TensorType.Q8_0, shape, out -> writeRows(out, random(name), gain, live, shape));
  }

  /** A small F32 tensor, uniformly random with the standard deviation {@code deviation}. */
  GgufWriter.Tensor noise(String name, double deviation, Integer... dimensions) {
    return floats(
        name, random -> (random.nextDouble() - 0.5) * Math.sqrt(12) * deviation, dimensions);
  }

  GgufWriter.Tensor constant(String name, double value, int length) {
    return floats(name, random -> value, length);
  }

  private GgufWriter.Tensor floats(
      String name, ToDoubleFunction<Random> element, Integer... dimensions) {
    List<Integer> shape = List.of(dimensions);
    return new GgufWriter.Tensor(
        name,
        TensorType.F32,
        shape,
        out -> {
          Random random = random(name);
          float[] data = new float[shape.get(0) * rows(shape)];
          for (int i = 0; i < data.length; i++) {
            data[i] = (float) element.applyAsDouble(random);
          }
          out.write(MetadataValue.ofFloats(data).storedElements());
        });
  }

  private static void writeRows(
      OutputStream out, Random random, double gain, IntPredicate live, List<Integer> shape)
      throws IOException {
    byte[] row = new byte[(int) TensorType.Q8_0.bytes(shape.get(0))];
    byte[] zeros = new byte[row.length];
    short scale = half((float) (gain / Math.sqrt(shape.get(0)) / BYTE_DEVIATION));
    for (int index = 0, rows = rows(shape); index < rows; index++) {
      random.nextBytes(row);
      for (int block = 0; block < row.length; block += TensorType.Q8_0.blockBytes) {
        row[block] = (byte) scale;
        row[block + 1] = (byte) (scale >> 8);
        // Quantizers never produce -128, and kernels that negate a weight rely on it.
        for (int i = block + SCALE_BYTES; i < block + TensorType.Q8_0.blockBytes; i++) {
          row[i] = row[i] == Byte.MIN_VALUE ? 0 : row[i];
        }
      }
      out.write(live.test(index) ? row : zeros);
    }
  }

  private static int rows(List<Integer> shape) {
    return shape.stream().skip(1).reduce(1, Math::multiplyExact);
  }

  /** The 16-bit float for a positive value within that format's normal range. */
  private static short half(float value) {
    int exponentBiasDifference = 127 - 15;
    return (short) ((Float.floatToIntBits(value) >> 13) - (exponentBiasDifference << 10));
  }

  private Random random(String name) {
    return new Random(Long.parseUnsignedLong(Hashes.sha256(seed + " " + name), 0, 16, 16));
  }
}
