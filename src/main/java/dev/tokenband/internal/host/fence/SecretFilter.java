package dev.tokenband.internal.host.fence;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tokenband.internal.support.Secrets;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;

/** Masks secrets in a stream of bytes, also where one is split between two reads. */
final class SecretFilter {
  private static final byte[] MASK = Secrets.MASK.getBytes(UTF_8);

  private final List<byte[]> secrets;
  private final boolean[] startsSecret = new boolean[256];
  private byte[] undecided = {};

  SecretFilter(Secrets secrets) {
    this.secrets = secrets.values().stream().map(value -> value.getBytes(UTF_8)).toList();
    this.secrets.forEach(secret -> startsSecret[secret[0] & 0xFF] = true);
  }

  /** All that can be passed on so far: an ending that may be the start of a secret is held back. */
  byte[] next(byte[] chunk, int length) {
    byte[] bytes = Arrays.copyOf(undecided, undecided.length + length);
    System.arraycopy(chunk, 0, bytes, undecided.length, length);
    return filter(bytes, true);
  }

  byte[] rest() {
    return filter(undecided, false);
  }

  private byte[] filter(byte[] bytes, boolean moreToCome) {
    ByteArrayOutputStream out = new ByteArrayOutputStream(bytes.length);
    int copied = 0;
    int at = 0;
    while (at < bytes.length) {
      int length = startsSecret[bytes[at] & 0xFF] ? secretAt(bytes, at, moreToCome) : 0;
      if (at + length > bytes.length) {
        break;
      } else if (length > 0) {
        out.write(bytes, copied, at - copied);
        out.writeBytes(MASK);
        copied = at + length;
      }
      at += Math.max(1, length);
    }
    out.write(bytes, copied, at - copied);
    undecided = Arrays.copyOfRange(bytes, at, bytes.length);
    return out.toByteArray();
  }

  /** The length of the longest secret that starts here, or may yet; 0 for none. */
  private int secretAt(byte[] bytes, int at, boolean moreToCome) {
    for (byte[] secret : secrets) {
      int present = Math.min(secret.length, bytes.length - at);
      if ((moreToCome || present == secret.length)
          && Arrays.equals(bytes, at, at + present, secret, 0, present)) {
        return secret.length;
      }
    }
    return 0;
  }
}
