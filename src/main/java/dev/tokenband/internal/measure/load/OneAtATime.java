package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.measure.metric.TimeWindow;

/** Each request is sent when the one before it has ended. */
public record OneAtATime() implements LoadPattern {
  @Override
  public int streams() {
    return 1;
  }

  @Override
  public boolean overlapping() {
    return false;
  }

  @Override
  public int scriptsAhead() {
    return 1;
  }

  @Override
  public String noun() {
    return "run";
  }

  @Override
  public LoadReport run(LoadTarget target) {
    for (int i = 0; i < target.scriptsPerSample() && target.sound(); i++) {
      ScriptPlayer.play(
          target.nextScript(),
          target.client(),
          request ->
              new PrefillProgress(target.progress()) {
                @Override
                public void tokens(long nanos, int tokensSoFar) {
                  target.decodingBegan();
                }
              },
          record -> {
            target.accept(record, TimeWindow.ALWAYS);
            return target.sound();
          });
    }
    return LoadReport.NOTHING;
  }
}
