package dev.tokenband.internal.host.container;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.plan.ImagePlan;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.Secrets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds one test's images, and pulls those that are missing. That is before any clock runs. */
public final class Images {
  private static final Duration PULL_LIMIT = Duration.ofHours(12);
  private static final Pattern INSPECTED =
      Pattern.compile("(?m)^(?:sha256:)?(\\p{XDigit}{64}) (?:.*?@(sha256:\\p{XDigit}{64}))?");

  private final Settings settings;
  private final Progress progress;
  // A tag is looked up once, so that it cannot move in the middle of a test.
  private final Map<ImagePlan, LocalImage> found = new HashMap<>();
  private @Nullable ContainerEngine engine;

  public Images(Settings settings, Progress progress) {
    this.settings = settings;
    this.progress = progress;
  }

  public LocalImage get(ImagePlan plan) {
    return found.computeIfAbsent(plan, this::find);
  }

  private LocalImage find(ImagePlan plan) {
    ContainerArgs args = new ContainerArgs(plan.containerArgs());
    if (engine == null) {
      engine = ContainerEngine.find(settings.containerEngine(), System.getenv());
    }
    Matcher image = inspect(engine, plan.name());
    if (!image.find()) {
      pull(engine, plan.name());
      image = inspect(engine, plan.name());
      Require.that(
          image.find(),
          "%s pulled %s, but does not list it under that name. Give the name that it lists."
              .formatted(engine.shortName(), plan.name()));
    }
    String id = image.group(1);
    return new LocalImage(
        engine,
        new Setup.Image(
            plan.name(),
            id,
            requireNonNullElse(image.group(2), "sha256:" + id),
            Secrets.in(plan.containerArgs(), System.getenv()).mask(plan.containerArgs())),
        args,
        settings.cache());
  }

  private static Matcher inspect(ContainerEngine engine, String name) {
    return INSPECTED.matcher(
        engine.ask("image", "inspect", "--format", "{{.Id}} {{json .RepoDigests}}", name).output());
  }

  private void pull(ContainerEngine engine, String name) {
    Require.that(
        !settings.offline(),
        "The image %s is not here, and %s forbids pulling it. Check its name, or run: %s pull %1$s"
            .formatted(name, Settings.OFFLINE, engine.shortName()));
    progress.say("Pulling " + name + " with " + engine.shortName());
    Programs.Result pull = Programs.run(engine.command("pull", name), PULL_LIMIT);
    Require.that(
        pull.succeeded(),
        "Cannot pull the image %s (%s). Check its name and tag, or log in with: %s login"
            .formatted(name, ContainerEngine.complaint(pull), engine.shortName()));
  }
}
