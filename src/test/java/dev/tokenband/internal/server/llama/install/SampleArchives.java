package dev.tokenband.internal.server.llama.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;

/** Small archives. An entry is the name of a script, or "name -> target" for a link. */
final class SampleArchives {
  static final String SCRIPT = "#!/bin/sh\necho unpacked\n";

  private SampleArchives() {}

  static byte[] of(String archiveName, String... entries) throws IOException {
    return archiveName.endsWith(".zip") ? zip(entries) : tar(entries);
  }

  private static byte[] tar(String... entries) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new GZIPOutputStream(bytes))) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      for (String text : entries) {
        String[] parts = text.split(" -> ", -1);
        boolean link = parts.length > 1;
        byte[] content = link ? new byte[0] : SCRIPT.getBytes(UTF_8);
        TarArchiveEntry entry =
            new TarArchiveEntry(
                parts[0], link ? TarConstants.LF_SYMLINK : TarConstants.LF_NORMAL, true);
        entry.setLinkName(link ? parts[1] : "");
        entry.setMode(0755);
        entry.setSize(content.length);
        tar.putArchiveEntry(entry);
        tar.write(content);
        tar.closeArchiveEntry();
      }
    }
    return bytes.toByteArray();
  }

  private static byte[] zip(String... entries) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(bytes)) {
      for (String text : entries) {
        String[] parts = text.split(" -> ", -1);
        boolean link = parts.length > 1;
        ZipArchiveEntry entry = new ZipArchiveEntry(parts[0]);
        entry.setUnixMode((link ? UnixStat.LINK_FLAG : UnixStat.FILE_FLAG) | 0755);
        zip.putArchiveEntry(entry);
        zip.write((link ? parts[1] : SCRIPT).getBytes(UTF_8));
        zip.closeArchiveEntry();
      }
    }
    return bytes.toByteArray();
  }
}
