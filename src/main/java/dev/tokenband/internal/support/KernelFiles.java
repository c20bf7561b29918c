package dev.tokenband.internal.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files through which Linux is asked and told. They are opened as streams, which unlike
 * channels still work on an interrupted thread.
 */
public final class KernelFiles {
  public static final boolean ON_LINUX = System.getProperty("os.name", "").startsWith("Linux");

  /** The unit of CPU time in /proc, which the kernel fixes whatever its own timer rate. */
  public static final double TICK_S = 0.01;

  private static final Pattern BLANKS = Pattern.compile("\\s+");

  private KernelFiles() {}

  public static Path proc(long pid, String name) {
    return Path.of("/proc", Long.toString(pid), name);
  }

  /** Stripped, and empty if it cannot be read: processes end at any time, and hosts differ. */
  public static String read(Path file) {
    try (InputStream in = new FileInputStream(file.toFile())) {
      return new String(in.readAllBytes(), UTF_8).strip();
    } catch (IOException absent) {
      return "";
    }
  }

  public static void write(Path file, String value) throws IOException {
    try (OutputStream out = new FileOutputStream(file.toFile())) {
      out.write(value.getBytes(UTF_8));
    }
  }

  /** The entries of a folder that are process or thread ids. */
  public static List<Long> idsIn(Path folder) {
    return Stream.of(requireNonNullElse(folder.toFile().list(), new String[0]))
        .filter(name -> Character.isDigit(name.charAt(0)))
        .map(Long::valueOf)
        .toList();
  }

  public static List<String> words(String text) {
    return text.isBlank() ? List.of() : List.of(BLANKS.split(text.strip(), -1));
  }

  /** The fields of a stat file after the process's name, which may hold spaces and brackets. */
  public static List<String> statFields(String stat) {
    return List.of(stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1));
  }

  /** What follows {@code key} on the first line that starts with it, or empty. */
  public static String rest(String text, String key) {
    int at = ("\n" + text).indexOf("\n" + key);
    if (at < 0) {
      return "";
    }
    int end = text.indexOf('\n', at);
    return text.substring(at + key.length(), end < 0 ? text.length() : end).strip();
  }

  /** The first word of {@link #rest}. */
  public static String value(String text, String key) {
    List<String> words = words(rest(text, key));
    return words.isEmpty() ? "" : words.get(0);
  }

  public static @Nullable Long number(String text, String key) {
    return number(value(text, key));
  }

  public static @Nullable Long number(String text) {
    try {
      return Long.valueOf(text.strip());
    } catch (NumberFormatException absent) {
      return null;
    }
  }
}
