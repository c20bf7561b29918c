package dev.tokenband.internal.server.llama.gguf;

import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Stream;

/** What is wrong with a file that was given as a model, and what to do about it. */
final class ModelErrors {
  private static final String DOWNLOAD_AGAIN = "Download or convert it again.";

  private ModelErrors() {}

  static void requireFile(Path file) {
    if (Files.isDirectory(file)) {
      throw of(file, "is a folder", adviceForFolder(file));
    }
    if (Files.isSymbolicLink(file) && !Files.exists(file)) {
      throw of(file, "is a link to a file that does not exist", DOWNLOAD_AGAIN);
    }
    if (Files.notExists(file)) {
      throw of(file, "does not exist", "Give the path of a GGUF file, or use synthetic:dense.");
    }
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw of(file, "is not a regular file", "Give the path of a GGUF file.");
    }
  }

  private static String adviceForFolder(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.toString().endsWith(".gguf"))
          .min(Comparator.naturalOrder())
          .map(file -> "Name a file in it, such as " + file + ".")
          .orElse("Give the path of a GGUF file; llama.cpp's convert_hf_to_gguf.py makes one.");
    } catch (IOException e) {
      throw TokenbandException.cannot("read the model " + folder, e);
    }
  }

  /** Recognises by their first bytes the kinds of file that are often mistaken for a model. */
  static TokenbandException notGguf(Path file, String start) {
    if (start.isEmpty()) {
      return cutShort(file, "it is empty");
    }
    String text = start.replace("\uFEFF", "").stripLeading().toLowerCase(Locale.ROOT);
    if (text.startsWith("version https://git-lfs")) {
      return of(file, "is a Git LFS pointer, not the model itself", "Run git lfs pull.");
    }
    if (text.startsWith("<!doctype") || text.startsWith("<html")) {
      return of(file, "is a web page", "Download the file itself, not the page that shows it.");
    }
    if (file.toString().endsWith(".safetensors")) {
      return of(
          file, "is a safetensors file", "Convert it with llama.cpp's convert_hf_to_gguf.py.");
    }
    return of(
        file,
        "is not a GGUF file: it does not begin with \"GGUF\"",
        "Check the path; if the file is compressed or its download failed, unpack or fetch it again.");
  }

  static TokenbandException otherVersion(Path file, int version) {
    String kind =
        (version & 0xFFFF) == 0 && version != 0 ? "big-endian GGUF" : "GGUF version " + version;
    return of(file, "is " + kind, "Use a little-endian file of GGUF version 2 or 3.");
  }

  static TokenbandException cutShort(Path file, String detail) {
    return of(file, "is cut short: " + detail, "Finish or repeat its download.");
  }

  static TokenbandException damaged(Path file, String detail) {
    return of(file, "is damaged: " + detail, DOWNLOAD_AGAIN);
  }

  static TokenbandException of(Path file, String problem, String advice) {
    return new TokenbandException("The model " + file + " " + problem + ". " + advice);
  }
}
