package dev.tokenband.internal.server.llama.install;

import dev.tokenband.internal.support.Progress;
import java.nio.file.Path;
import java.util.function.IntPredicate;

/** Somewhere to get a release from. */
interface ReleaseSource {
  String name();

  /** Puts the release into {@code folder}, which does not exist yet. */
  void install(Release release, Path folder, Progress progress);

  /** Which build numbers are worth trying. */
  IntPredicate mayOffer(Release.Backend backend);
}
