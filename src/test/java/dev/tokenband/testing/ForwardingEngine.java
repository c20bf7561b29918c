package dev.tokenband.testing;

import dev.tokenband.internal.measure.Ask;
import dev.tokenband.internal.measure.Checked;
import dev.tokenband.internal.measure.Engine;
import dev.tokenband.internal.measure.Generation;
import dev.tokenband.internal.measure.Prompt;
import dev.tokenband.internal.measure.Recount;
import dev.tokenband.internal.measure.StreamObserver;
import java.util.List;
import java.util.Optional;

/** A real engine, for tests that replace one of its methods. */
public class ForwardingEngine implements Engine {
  private final Engine engine;

  public ForwardingEngine(Engine engine) {
    this.engine = engine;
  }

  @Override
  public Prompt prompt(int tokens, int serial) {
    return engine.prompt(tokens, serial);
  }

  @Override
  public Generation generate(Ask ask, StreamObserver observer) {
    return engine.generate(ask, observer);
  }

  @Override
  public Checked verify(Ask ask, Generation generation) {
    return engine.verify(ask, generation);
  }

  @Override
  public Optional<Recount> recount(Generation generation) {
    return engine.recount(generation);
  }

  @Override
  public void saveContext(Prompt prompt) {
    engine.saveContext(prompt);
  }

  @Override
  public boolean restoreContext(Prompt prompt) {
    return engine.restoreContext(prompt);
  }

  @Override
  public List<String> checks() {
    return engine.checks();
  }
}
