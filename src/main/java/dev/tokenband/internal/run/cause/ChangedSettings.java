package dev.tokenband.internal.run.cause;

import dev.tokenband.internal.core.plan.ImagePlan;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.server.launch.ChangedDefault;
import dev.tokenband.internal.server.launch.FlagEditor;
import dev.tokenband.internal.server.launch.FlagOption;
import dev.tokenband.internal.server.launch.FlagSpelling;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Lists what can be set back on the bad server: flags, variables, and defaults that came with its
 * build.
 */
final class ChangedSettings {
  private final FlagEditor editor;
  private final Secrets secrets;
  private final List<ChangedSetting> found = new ArrayList<>();
  private final List<String> changedFlags = new ArrayList<>();

  private ChangedSettings(FlagEditor editor, Secrets secrets) {
    this.editor = editor;
    this.secrets = secrets;
  }

  /** {@code editor} is the bad server's. */
  static List<ChangedSetting> between(
      ServerPlan good,
      ServerPlan bad,
      List<ChangedDefault> defaults,
      FlagEditor editor,
      Secrets secrets) {
    ChangedSettings settings = new ChangedSettings(editor, secrets);
    settings.flags(good.editable().args(), bad.editable().args(), editor, "", settings::withFlags);
    defaults.forEach(settings::addDefault);
    settings.variables(good.env(), bad.env());
    if (good.image().isGiven() && bad.image().isGiven()) {
      FlagEditor usual = new FlagEditor(FlagSpelling.USUAL);
      settings.flags(
          good.image().containerArgs(),
          bad.image().containerArgs(),
          usual,
          "the container's ",
          (plan, change) ->
              plan.with(
                  plan.env(),
                  new ImagePlan(
                      plan.image().name(), usual.apply(plan.image().containerArgs(), change))));
    }
    return settings.found;
  }

  private ServerPlan withFlags(ServerPlan plan, List<String> change) {
    ServerPlan editable = plan.editable();
    return editable.withArgs(editor.apply(neutral(editable.args(), editor), change));
  }

  /** Words before the first flag, such as vLLM's model, stay as they are. */
  private static List<String> neutral(List<String> words, FlagEditor editor) {
    List<String> leading = words.stream().takeWhile(word -> !FlagOption.isFlag(word)).toList();
    return Stream.concat(
            leading.stream(),
            editor.apply(List.of(), words.subList(leading.size(), words.size())).stream())
        .toList();
  }

  /**
   * The good one's flags come first: the bad build may not know them, and then only the line's
   * start is lost.
   */
  private void flags(
      List<String> goodWords,
      List<String> badWords,
      FlagEditor spelling,
      String owner,
      BiFunction<ServerPlan, List<String>, ServerPlan> edit) {
    List<FlagOption> good = FlagOption.in(neutral(goodWords, spelling));
    List<FlagOption> bad = FlagOption.in(neutral(badWords, spelling));
    List<String> seen = new ArrayList<>();
    for (String flag :
        Stream.concat(good.stream(), bad.stream())
            .map(FlagOption::name)
            .filter(FlagOption::isFlag)
            .toList()) {
      if (seen.stream().anyMatch(other -> spelling.same(flag, other))) {
        continue;
      }
      seen.add(flag);
      List<String> was = wordsOf(flag, good, spelling);
      List<String> now = wordsOf(flag, bad, spelling);
      List<String> change = was.isEmpty() ? List.of("!" + flag) : was;
      if (!spelling.spell(spelling.apply(now, change)).equals(spelling.spell(now))) {
        changedFlags.add(flag);
        add(
            owner,
            Words.join(secrets.mask(was)),
            Words.join(secrets.mask(now)),
            plan -> edit.apply(plan, change));
      }
    }
  }

  private static List<String> wordsOf(String flag, List<FlagOption> options, FlagEditor spelling) {
    return options.stream()
        .filter(option -> spelling.same(flag, option.name()))
        .flatMap(option -> Stream.concat(Stream.of(option.name()), option.values().stream()))
        .toList();
  }

  private void addDefault(ChangedDefault changed) {
    if (changedFlags.stream().noneMatch(flag -> editor.same(flag, changed.restoring().get(0)))) {
      found.add(
          new ChangedSetting(
              "%s, whose default went from %s to %s"
                  .formatted(changed.topic(), changed.was(), changed.now()),
              "with " + Words.join(changed.restoring()),
              plan -> withFlags(plan, changed.restoring())));
    }
  }

  private void variables(Map<String, String> good, Map<String, String> bad) {
    Set<String> names = new TreeSet<>(good.keySet());
    names.addAll(bad.keySet());
    names.removeIf(name -> Objects.equals(good.get(name), bad.get(name)));
    for (String name : names) {
      add(
          "",
          assignment(name, good),
          assignment(name, bad),
          plan -> {
            Map<String, String> env = new TreeMap<>(plan.env());
            env.compute(name, (key, value) -> good.get(key));
            return plan.with(env, plan.image());
          });
    }
  }

  private String assignment(String name, Map<String, String> env) {
    return env.containsKey(name) ? name + "=" + secrets.mask(env).get(name) : "";
  }

  private void add(String owner, String was, String now, UnaryOperator<ServerPlan> revert) {
    String name =
        now.isEmpty()
            ? "the lack of " + owner + was
            : owner + now + (was.isEmpty() ? "" : ", in place of " + was);
    found.add(
        new ChangedSetting(
            name, was.isEmpty() ? "without " + owner + now : "with " + owner + was, revert));
  }
}
