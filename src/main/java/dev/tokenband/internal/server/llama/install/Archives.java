package dev.tokenband.internal.server.llama.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** Unpacks a .tar.gz or a .zip. No entry and no link may reach outside the target folder. */
final class Archives {
  private static final int OWNER_MAY_EXECUTE = 0100;
  private static final int MAX_LINK_BYTES = 4096;

  private final Path archive;
  private final Path staging;

  /** Links are made last, so that no file is ever written through one. */
  private final Map<Path, Path> links = new LinkedHashMap<>();

  private Archives(Path archive, Path staging) {
    this.archive = archive;
    this.staging = staging;
  }

  /** Folders that merely wrap the whole content, such as build/bin, are left out. */
  static void unpack(Path archive, Path folder) {
    Path staging = Disk.createFolder(folder.toAbsolutePath().normalize().resolve(".unpacking"));
    try {
      new Archives(archive, staging).extract();
      for (Path entry : unwrapped(staging)) {
        Files.move(entry, folder.resolve(entry.getFileName()), StandardCopyOption.REPLACE_EXISTING);
      }
    } catch (IOException e) {
      throw TokenbandException.cannot("unpack " + archive, e);
    } finally {
      Disk.deleteTree(staging);
    }
  }

  private static List<Path> unwrapped(Path folder) throws IOException {
    try (Stream<Path> listing = Files.list(folder)) {
      List<Path> entries = listing.toList();
      boolean wrapper =
          entries.size() == 1 && Files.isDirectory(entries.get(0), LinkOption.NOFOLLOW_LINKS);
      return wrapper ? unwrapped(entries.get(0)) : entries;
    }
  }

  private void extract() throws IOException {
    if (archive.toString().endsWith(".zip")) {
      extractZip();
    } else {
      extractTar();
    }
    for (Map.Entry<Path, Path> link : links.entrySet()) {
      Files.createSymbolicLink(link.getKey(), link.getValue());
    }
  }

  private void extractTar() throws IOException {
    try (InputStream file = Files.newInputStream(archive);
        TarArchiveInputStream tar = new TarArchiveInputStream(new GZIPInputStream(file, 1 << 16))) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        if (entry.isSymbolicLink()) {
          addLink(entry.getName(), entry.getLinkName());
        } else if (entry.isLink()) {
          Files.copy(
              place(entry.getLinkName()),
              place(entry.getName()),
              StandardCopyOption.COPY_ATTRIBUTES);
        } else if (!entry.isDirectory()) {
          addFile(entry.getName(), entry.getMode(), tar);
        }
      }
    }
  }

  private void extractZip() throws IOException {
    try (ZipFile zip = ZipFile.builder().setPath(archive).get()) {
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        try (InputStream content = zip.getInputStream(entry)) {
          if (entry.isUnixSymlink()) {
            addLink(entry.getName(), new String(content.readNBytes(MAX_LINK_BYTES), UTF_8));
          } else if (!entry.isDirectory()) {
            // A zip that was not made on Unix has no modes at all.
            int mode = entry.getUnixMode() == 0 ? OWNER_MAY_EXECUTE : entry.getUnixMode();
            addFile(entry.getName(), mode, content);
          }
        }
      }
    }
  }

  private void addFile(String name, int mode, InputStream content) throws IOException {
    Path file = place(name);
    Files.copy(content, file, StandardCopyOption.REPLACE_EXISTING);
    if ((mode & OWNER_MAY_EXECUTE) != 0 && !file.toFile().setExecutable(true, false)) {
      throw new IOException(name + " cannot be made executable");
    }
  }

  /** A link may only point downwards: then no chain of links leads out either. */
  private void addLink(String name, String target) throws IOException {
    links.put(place(name), downwards(target, name + " -> " + target));
  }

  private Path place(String name) throws IOException {
    Path file = staging.resolve(downwards(name, name)).normalize();
    Files.createDirectories(Disk.folderOf(file));
    return file;
  }

  private Path downwards(String text, String entry) {
    Path path = Path.of(text);
    boolean escapes = path.getRoot() != null;
    for (Path part : path) {
      escapes |= part.toString().equals("..");
    }
    if (escapes) {
      throw new TokenbandException(
          "%s holds \"%s\", which may lead out of its folder. Nothing was installed. Choose another release, or set tokenband.binary."
              .formatted(archive.getFileName(), entry));
    }
    return path;
  }
}
