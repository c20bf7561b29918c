package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.measure.metric.LostRequest;
import dev.tokenband.internal.measure.metric.RequestRecord;

/**
 * Waits until a server has worked off the requests that timed out, so that the next window does not
 * queue behind them. It sends one uncounted request at a time, until one gets through.
 */
final class Drain implements Senders.Listener {
  private static final int MOST_PROBES = 10;

  private final LoadTarget target;
  private boolean backedUp = true;

  Drain(LoadTarget target) {
    this.target = target;
  }

  void await(Senders senders) {
    for (int probe = 0; backedUp && probe < MOST_PROBES; probe++) {
      senders.send(target.nextScript(), target.clock().now());
      while (senders.unfinished() > 0) {
        senders.poll(StreamThreads.POLL_NANOS, this);
      }
    }
  }

  @Override
  public void ended(RequestRecord record) {
    backedUp = false;
  }

  @Override
  public void lost(LostRequest request) {
    backedUp = request.timedOut();
  }
}
