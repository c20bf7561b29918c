package dev.tokenband.internal.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.stream.Stream;

/** File operations that fail with a message for users. */
public final class Disk {
  private Disk() {}

  /** Writes the bytes of one file. */
  @FunctionalInterface
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  public static void replace(Path file, String text) {
    replace(file, out -> out.write(text.getBytes(UTF_8)));
  }

  /** Replaces a file atomically: a reader, or a crash, sees the old content or the new. */
  public static void replace(Path file, Content content) {
    Path folder = createFolder(folderOf(file));
    Path partial = folder.resolve(".partial-" + Hashes.uniqueName());
    try {
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(partial))) {
        content.writeTo(out);
      }
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw TokenbandException.cannot("write " + file, e);
    } finally {
      deleteTree(partial);
    }
  }

  public static void append(Path file, String text) {
    try {
      Files.write(file, text.getBytes(UTF_8), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw TokenbandException.cannot("write " + file, e);
    }
  }

  public static Path createFolder(Path folder) {
    try {
      return Files.isDirectory(folder) ? folder : Files.createDirectories(folder);
    } catch (IOException e) {
      throw TokenbandException.cannot("create the folder " + folder, e);
    }
  }

  public static Path folderOf(Path file) {
    return requireNonNull(file.toAbsolutePath().getParent());
  }

  /** Deletes a file or a folder with its content, if it exists. Links are not followed. */
  public static void deleteTree(Path root) {
    if (!Files.exists(root, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(path);
      }
    } catch (IOException e) {
      throw TokenbandException.cannot("delete " + root, e);
    }
  }

  /** A text file that ships in the jar, beside the given class. */
  public static String resource(Class<?> neighbour, String name) {
    try (InputStream in = requireNonNull(neighbour.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw TokenbandException.cannot("read " + name + " from the Tokenband jar", e);
    }
  }
}
