package dev.tokenband.internal.run.compare;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.Sample;
import dev.tokenband.internal.measure.Sampler;
import dev.tokenband.internal.measure.Serials;
import dev.tokenband.internal.measure.load.LoadPattern;
import dev.tokenband.internal.measure.load.OneAtATime;
import dev.tokenband.internal.measure.load.ParallelRounds;
import dev.tokenband.internal.measure.load.PrefillProgress;
import dev.tokenband.internal.measure.metric.SampleClock;
import dev.tokenband.internal.measure.scenario.FreshPrompts;
import dev.tokenband.internal.measure.scenario.Scenario;
import dev.tokenband.internal.measure.scenario.Script;
import dev.tokenband.internal.measure.scenario.ScriptId;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.support.Progress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives both sides of a comparison the same requests for one experiment. */
final class PairedRequests {
  private static final int WARM_UP_PROMPT = 512;
  private static final int WARM_UP_ANSWER = 8;
  private static final int LONG_PREFILL = 1024;
  private static final int SERIALS_OF_A_ROUND = 1009;

  /** How long one prompt serves. Later constants cost more prefills. */
  private enum PromptLife {
    /** It is evaluated once, and restored at each start. */
    COMPARISON,
    /** A saved context lacks a draft model's state, and drafts succeed by the text. */
    START,
    /** The prompt is part of what is judged, or n-gram drafting would learn its answer by heart. */
    SAMPLE
  }

  private final Experiment experiment;
  private final int firstSerial;
  private final int serialStep;
  private final Progress progress;
  private final Map<ComparedServer, Serials> serials = new HashMap<>();
  private final Map<ComparedServer, Prompt> cachedPrompts = new HashMap<>();
  private PromptLife life;

  /** This is experiment {@code index} of {@code count}. */
  PairedRequests(Experiment experiment, int index, int count, Progress progress) {
    this.experiment = experiment;
    this.progress = progress;
    firstSerial = 10_000 + 2 * index;
    serialStep = 2 * count;
    boolean onlyDecodingCounts =
        experiment.scenario().asFiller().isPresent()
            && !experiment.load().overlapping()
            && MetricTraits.allFrom(MetricTraits.Source.DECODING, experiment.metrics());
    life = onlyDecodingCounts ? PromptLife.COMPARISON : PromptLife.SAMPLE;
  }

  /**
   * Work that keeps a server busy, for telling whether it waits on timers or disks. Between
   * arrivals it waits too, but for the next request, and that is due on the sliced clock.
   */
  PairedRequests withoutIdling() {
    LoadPattern load = experiment.load();
    if (load.rate() == null) {
      return this;
    }
    PairedRequests busy =
        new PairedRequests(
            experiment.under(new ParallelRounds(load.streams(), 2), List.of()), 0, 1, progress);
    busy.serials.putAll(serials);
    return busy;
  }

  Experiment experiment() {
    return experiment;
  }

  /** Call it for every side that is up, before any of them is warmed up. */
  void notice(ComparedServer side) {
    if (requireNonNullElse(side.setup().facts().draftType(), "").contains("ngram")) {
      life = PromptLife.SAMPLE;
    } else if (side.maySpeculate() && life == PromptLife.COMPARISON) {
      life = PromptLife.START;
    }
    // Two attached sides may be one server, which must not find the other's prompts in its cache.
    int offset = side.server().attached() ? serials.size() : 0;
    serials.putIfAbsent(side, new Serials(firstSerial + offset, serialStep));
  }

  /**
   * For a start that is measured alone. Its prompts go by the round, since the sides may send
   * different numbers.
   */
  void beginRound(ComparedServer side, int round) {
    if (!side.server().attached()) {
      serials.put(
          side,
          new Serials(firstSerial + serialStep * SERIALS_OF_A_ROUND * (round + 1), serialStep));
    }
  }

  /** Back to the numbers that both sides share, in case they are up together next. */
  void endRound(ComparedServer side) {
    if (!side.server().attached()) {
      serials.remove(side);
    }
  }

  /** Returns false if prompts were fresh already. */
  boolean stopRelyingOnCache() {
    boolean relied = life != PromptLife.SAMPLE;
    life = PromptLife.SAMPLE;
    return relied;
  }

  /** Fills a freshly started server's context, and gets its slow first request out of the way. */
  void warmUp(ComparedServer side, int start, ComparisonNotes notes) {
    Scenario scenario = experiment.scenario();
    int answer = Math.min(scenario.longestAnswer(), WARM_UP_ANSWER);
    int prompt = Math.min(scenario.longestPrompt(), WARM_UP_PROMPT);
    if (!side.warmsUpFor(prompt, experiment.load().streams()) && life == PromptLife.SAMPLE) {
      return;
    }
    Scenario opening = new FreshPrompts(prompt, answer);
    if (life != PromptLife.SAMPLE) {
      opening = new CachedPrompt(scenario.context(), answer, side.awake(() -> fill(side, start)));
    }
    LoadPattern load =
        experiment.load().overlapping()
            ? new ParallelRounds(experiment.load().streams(), 1)
            : new OneAtATime();
    Experiment warmUp = new Experiment(Experiment.Purpose.WARMUP, opening, load, List.of(), 1);
    Sample sample = side.finish(side.awake(() -> sampler(side, warmUp).run(SampleClock.REAL)));
    if (life == PromptLife.COMPARISON && start > 0 && evaluatedTokens(sample) > LONG_PREFILL) {
      notes.warn(
          "Each start of "
              + side.name()
              + " evaluates the context anew, since it makes no use of a saved one, as with a sliding window. That costs time, which the default budget allows for.");
    }
  }

  private static int evaluatedTokens(Sample sample) {
    Sample.Checked checked = sample.checked();
    return checked == null
        ? 0
        : requireNonNullElse(checked.record().response().report().evaluatedTokens(), 0);
  }

  private Prompt fill(ComparedServer side, int start) {
    // Connecting sends a few probes, which would push a restored context out of its slot.
    InferenceClient client = side.handle().publicClient();
    boolean restores = life == PromptLife.COMPARISON;
    int serial = -firstSerial - (restores ? 0 : start * serialStep);
    Prompt prompt = restores ? cachedPrompts.get(side) : null;
    if (prompt == null) {
      prompt = client.prompt(experiment.scenario().context(), serial);
      cachedPrompts.put(side, prompt);
    }
    if (restores) {
      side.handle().savedContexts().fill(prompt, new PrefillProgress(progress));
    }
    return prompt;
  }

  /** The side's next sample, ready to run. */
  Sampler next(ComparedServer side) {
    Scenario scenario = experiment.scenario();
    Experiment work =
        life == PromptLife.SAMPLE
            ? experiment
            : experiment.with(
                new CachedPrompt(
                    scenario.context(),
                    scenario.longestAnswer(),
                    requireNonNull(cachedPrompts.get(side))));
    Sampler sampler =
        life == PromptLife.SAMPLE ? side.awake(() -> sampler(side, work)) : sampler(side, work);
    boolean needsSensors =
        work.metrics().stream().anyMatch(metric -> MetricTraits.of(metric).fromSensor());
    return needsSensors
        ? sampler.meteredBy(side.telemetry(), "sample", side.server(), true)
        : sampler;
  }

  private Sampler sampler(ComparedServer side, Experiment work) {
    return new Sampler(
            side.handle().publicClient(),
            work,
            0,
            requireNonNull(serials.get(side))::next,
            progress)
        .acceptingLateDelivery();
  }

  private record CachedPrompt(int context, int longestAnswer, Prompt prompt) implements Scenario {
    @Override
    public Script script(InferenceClient client, ScriptId id) {
      return Script.of(new Request(prompt, longestAnswer, true));
    }
  }
}
