package dev.tokenband.internal.server.llama;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.host.container.ContainerSpec;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.TokenbandException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The files that a llama-server's flags name, mounted read-only into its container. */
final class MountedFiles {
  private static final String ROOT = "/tokenband/";
  private static final Pattern SHARD = Pattern.compile("-\\d{5}(-of-\\d{5}\\.gguf)$");

  private final @Nullable Path contextFolder;
  private final List<Path> folders = new ArrayList<>();
  private final Map<Path, ContainerSpec.Mount> mounts = new LinkedHashMap<>();

  /** {@code contextFolder} takes saved contexts, and alone is writable. */
  MountedFiles(@Nullable Path contextFolder) {
    this.contextFolder = contextFolder;
  }

  /** The word as the server must get it. One that names no file of this machine stays as it is. */
  String inside(String word) {
    if (contextFolder != null && word.equals(contextFolder + File.separator)) {
      return mount(contextFolder, true) + "/";
    }
    if (!word.matches("(?s).*[./\\\\].*") || !new File(word).isFile()) {
      return word;
    }
    Path file = Path.of(word).toAbsolutePath();
    // The server finds the other parts of a split model by their names.
    String stem = stem(String.valueOf(file.getFileName()));
    for (String name : requireNonNullElse(Disk.folderOf(file).toFile().list(), new String[0])) {
      if (stem(name).equals(stem)) {
        mount(file.resolveSibling(name), false);
      }
    }
    return mount(file, false);
  }

  private static String stem(String name) {
    return SHARD.matcher(name).replaceFirst("$1");
  }

  /** File by file, since a link, as in Hugging Face's cache, leads out of its folder. */
  private String mount(Path path, boolean writable) {
    Path folder = Disk.folderOf(path);
    if (!folders.contains(folder)) {
      folders.add(folder);
    }
    String target = ROOT + folders.indexOf(folder) + "/" + path.getFileName();
    try {
      mounts.put(path, new ContainerSpec.Mount(path.toRealPath(), target, writable));
    } catch (IOException e) {
      throw TokenbandException.cannot("mount " + path, e);
    }
    return target;
  }

  List<ContainerSpec.Mount> mounts() {
    return List.copyOf(mounts.values());
  }

  Path outside(Path inside) {
    return mounts.entrySet().stream()
        .filter(mount -> Path.of(mount.getValue().target()).toAbsolutePath().equals(inside))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(inside);
  }
}
