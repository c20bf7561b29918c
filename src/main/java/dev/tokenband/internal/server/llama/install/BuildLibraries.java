package dev.tokenband.internal.server.llama.install;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.TokenbandException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The libggml and libllama libraries of a build, which hold nearly all that decides its speed. */
final class BuildLibraries {
  private static final Pattern NAME =
      Pattern.compile("(lib)?(ggml|llama)[\\w.-]*\\.(so[.\\d]*|dylib|dll)");

  private BuildLibraries() {}

  /** Each library once, with links resolved. A name that occurs twice is given with its folder. */
  static SortedMap<String, Path> of(ServerBinary binary) {
    SortedMap<String, Path> libraries = new TreeMap<>();
    for (Path folder : folders(binary)) {
      for (Path file : librariesIn(folder)) {
        if (!libraries.containsValue(file)) {
          String name = String.valueOf(file.getFileName());
          libraries.put(libraries.containsKey(name) ? file.toString() : name, file);
        }
      }
    }
    return libraries;
  }

  /** The names of those that were installed with the program, whatever the loader's path adds. */
  static Set<String> ownedBy(Path program) {
    return ownFolders(program)
        .filter(Files::isDirectory)
        .flatMap(folder -> librariesIn(folder).stream())
        .map(file -> String.valueOf(file.getFileName()))
        .collect(toSet());
  }

  /** Where build trees, archives, conda, Homebrew and Debian put them. */
  private static Stream<Path> ownFolders(Path program) {
    Path beside = Disk.folderOf(program);
    String triplet = System.getProperty("os.arch").replace("amd64", "x86_64") + "-linux-gnu";
    Stream<Path> installed =
        Stream.of(
                "lib",
                "lib64",
                "lib/" + triplet,
                "lib/" + triplet + "/llama",
                "lib/" + triplet + "/ggml",
                "lib/" + triplet + "/ggml/backends0")
            .map(beside::resolveSibling);
    return Stream.concat(Stream.of(beside), installed);
  }

  private static List<Path> folders(ServerBinary binary) {
    Stream<Path> loaderPath =
        Stream.of("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
            .map(
                variable ->
                    binary.env().getOrDefault(variable, System.getenv().getOrDefault(variable, "")))
            .flatMap(Pattern.compile(File.pathSeparator)::splitAsStream)
            .filter(folder -> !folder.isEmpty())
            .map(Path::of);
    return Stream.concat(ownFolders(binary.realFile()), loaderPath)
        .filter(folder -> Files.isDirectory(folder) && Files.isReadable(folder))
        .toList();
  }

  private static List<Path> librariesIn(Path folder) {
    List<Path> files = new ArrayList<>();
    try {
      for (String name : requireNonNullElse(folder.toFile().list(), new String[0])) {
        // A system's folder holds thousands of files, so the cheap test comes first.
        if ((name.contains("ggml") || name.contains("llama"))
            && NAME.matcher(name).matches()
            && Files.isRegularFile(folder.resolve(name))) {
          files.add(folder.resolve(name).toRealPath());
        }
      }
    } catch (IOException e) {
      throw TokenbandException.cannot("list the libraries in " + folder, e);
    }
    return files;
  }
}
