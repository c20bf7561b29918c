package dev.tokenband.internal.run.compare;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.judge.SetupDifferences;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One of the two servers, across all its starts. */
final class ComparedServer {
  private final String name;
  private final Supplier<ServerHandle> starter;
  private final Progress progress;
  private @Nullable ServerHandle handle;
  private @Nullable Setup setup;
  private boolean moved;
  private boolean frozen;
  private long drafted;
  private long accepted;

  ComparedServer(String name, Supplier<ServerHandle> starter, Progress progress) {
    this.name = name;
    this.starter = starter;
    this.progress = progress;
  }

  String name() {
    return name;
  }

  void start() {
    handle = starter.get();
    frozen = false;
    Setup now = handle.server().setup();
    moved = setup != null && !layout(setup.facts()).equals(layout(now.facts()));
    setup = now;
  }

  /** Whether this start placed the model otherwise than the last, as --fit does when crowded. */
  boolean moved() {
    return moved;
  }

  private static List<@Nullable Object> layout(ServerFacts facts) {
    return Arrays.asList(facts.layersOffloaded(), facts.gpuMib(), facts.contextPerSlot());
  }

  void stop() {
    if (handle != null) {
      handle.close();
      handle = null;
    }
  }

  /** An idle server's threads may spin, and take cores from the one that is being timed. */
  void freeze() {
    frozen = server().process().map(ServerProcess::freeze).orElse(false);
  }

  boolean frozen() {
    return frozen;
  }

  /** Lets the server run for that work only. */
  <T> T awake(Supplier<T> work) {
    boolean wasFrozen = frozen;
    if (wasFrozen) {
      server().process().ifPresent(ServerProcess::thaw);
    }
    T result;
    try {
      result = work.get();
    } catch (TokenbandException e) {
      throw server().explain(e);
    }
    if (wasFrozen) {
      freeze();
    }
    return result;
  }

  /** A request that only prepares the server. */
  Response send(Request ask) {
    return client()
        .generate(
            ask,
            new StreamObserver() {
              @Override
              public void tokens(long nanos, int tokensSoFar) {}

              @Override
              public void prefilled(int tokens, int total) {
                progress.say(
                    "Filling the context of " + name + ": " + tokens + " of " + total + " tokens");
              }
            });
  }

  Burst burst(Request ask) {
    Response response = client().generate(ask, StreamObserver.NONE);
    drafted += requireNonNullElse(response.report().draftTokens(), 0);
    accepted += requireNonNullElse(response.report().draftAccepted(), 0);
    return Burst.verified(client(), ask, response);
  }

  /** Whether it drafts tokens, or is of a kind that could do so without saying it. */
  boolean maySpeculate() {
    return drafted > 0
        || setup().build() == null
        || setup().facts().draftState().equals("loaded")
        || Boolean.TRUE.equals(setup().slotsSpeculate());
  }

  InferenceClient client() {
    return requireNonNull(handle).client();
  }

  RunningServer server() {
    return requireNonNull(handle).server();
  }

  /** Of the latest start. */
  Setup setup() {
    return requireNonNull(setup);
  }

  SetupDifferences.Side describe() {
    return new SetupDifferences.Side(
        setup, null, drafted == 0 ? null : (double) accepted / drafted);
  }
}
