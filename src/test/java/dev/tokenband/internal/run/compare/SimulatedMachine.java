package dev.tokenband.internal.run.compare;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.result.EngineFacts;
import dev.tokenband.internal.core.result.FenceReport;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Recount;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ResponseChecks;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.client.Verification;
import dev.tokenband.internal.server.launch.MemoryClaim;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.Endpoint;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.StringTokenizer;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Servers on a simulated clock, for the cases that a real machine cannot be made to show on demand:
 * exact noise, little memory, a GPU, a server that lies.
 */
final class SimulatedMachine implements HostResources {
  private final SplittableRandom random = new SplittableRandom(7);
  final Server candidate = new Server("new");
  final Server reference = new Server("old");
  double nowMs;
  long memoryMib = 64_000;
  long gpuTotalMib = 24_000;
  List<Machines.GpuMemory> otherCards = List.of();
  int mostUp;
  final List<String> order = new ArrayList<>();

  /** Requests that ran while the other server was up and not frozen. */
  int requestsBesideARunningRival;

  /** Each request's server and length, such as "new 128". */
  final List<String> requests = new ArrayList<>();

  @Override
  public double seconds() {
    return nowMs / 1000;
  }

  @Override
  public long availableMib() {
    return memoryMib - up().mapToLong(server -> server.privateMib + server.grownMib).sum();
  }

  @Override
  public List<Machines.GpuMemory> gpuMemory() {
    // A driver that spills into RAM never reports more than the card has.
    long usedMib = Math.min(gpuTotalMib, up().mapToLong(server -> server.gpuMib).sum());
    return Stream.concat(
            Stream.of(new Machines.GpuMemory(usedMib, gpuTotalMib)), otherCards.stream())
        .toList();
  }

  Stream<Server> up() {
    return Stream.of(candidate, reference).filter(server -> server.running);
  }

  /** The fields describe the server; each {@link #start} is a fresh instance of it. */
  final class Server implements InferenceClient, RunningServer {
    final String name;
    double loadSeconds = 0.1;
    double msPerToken = 5;
    double prefillMsPerToken = 0.5;
    double requestNoise = 0.02;

    /** The factor on the time of the request of that number. */
    IntToDoubleFunction stall = number -> 1;

    double startNoise = 0.003;
    long privateMib = 100;
    long modelMib = 100;
    long gpuMib;
    boolean shrinksWhenCrowded;
    boolean failsWhenCrowded;
    boolean attached;
    boolean metered = true;
    boolean sharesRam;
    boolean cacheTakesWhatIsFree;
    long growthMibPerRequest;

    boolean caches = true;
    boolean restores = true;
    boolean reportsTimes = true;

    String draftType;

    /** Changes the answer to the request of that number. */
    BiFunction<Integer, ServerReport, ServerReport> fault = (number, report) -> report;

    final List<Request> asked = new ArrayList<>();
    int starts;
    long tokensPrefilled;
    private final Set<Prompt> saved = new HashSet<>();
    private List<Integer> cache = List.of();
    private boolean running;
    private boolean frozen;
    private boolean crowded;
    private double luck;
    private long grownMib;

    Server(String name) {
      this.name = name;
    }

    ServerHandle start() {
      crowded = up().findAny().isPresent();
      if (crowded && failsWhenCrowded) {
        throw new TokenbandException("out of memory");
      }
      starts++;
      order.add(name);
      grownMib = 0;
      running = true;
      frozen = false;
      cache = List.of();
      luck = Math.exp(startNoise * random.nextGaussian());
      nowMs += 1000 * loadSeconds();
      mostUp = Math.max(mostUp, (int) up().count());
      return new ServerHandle(this, this, () -> this, this::fill);
    }

    @Override
    public Prompt prompt(int tokens, int serial) {
      return Prompt.ofIds(IntStream.range(0, tokens).mapToObj(i -> serial + i).toList());
    }

    @Override
    public Response generate(Request ask, StreamObserver observer) {
      assertThat(running && !frozen).as("%s is up and thawed", name).isTrue();
      if (up().filter(server -> !server.frozen).count() > 1) {
        requestsBesideARunningRival++;
      }
      asked.add(ask);
      grownMib += growthMibPerRequest;
      requests.add(name + " " + ask.tokens());
      List<Integer> prompt = ask.prompt().ids();
      boolean hit = caches && ask.cached() && Collections.indexOfSubList(prompt, cache) == 0;
      int evaluated = Math.max(1, prompt.size() - (hit ? cache.size() : 0));
      cache = prompt;
      tokensPrefilled += evaluated - 1;
      double pace =
          luck * Math.exp(requestNoise * random.nextGaussian()) * stall.applyAsDouble(asked.size());
      double prefillMs = evaluated * prefillMsPerToken * pace;
      double decodeMs = (ask.tokens() - 1) * msPerToken * pace;
      long sent = nanosAfter(0);
      long first = nanosAfter(prefillMs + 1);
      long last = nanosAfter(decodeMs);
      List<Integer> ids = IntStream.rangeClosed(1, ask.tokens()).boxed().toList();
      ServerReport report =
          new ServerReport(
              name,
              prompt.size(),
              evaluated,
              null,
              ask.tokens(),
              reportsTimes ? prefillMs : null,
              reportsTimes ? decodeMs : null,
              null,
              null,
              false,
              null);
      return new Response(
          sent,
          first,
          last,
          ask.tokens(),
          1,
          ask.tokens(),
          ids.stream().map(id -> " " + id).collect(joining()),
          ids,
          fault.apply(asked.size(), report));
    }

    private long nanosAfter(double ms) {
      nowMs += ms;
      return Math.round(nowMs * 1e6);
    }

    @Override
    public Verification verify(Request ask, Response response) {
      return new Verification(
          ResponseChecks.identity(ask, response.report()),
          ResponseChecks.count(ask, response),
          ResponseChecks.clock(ask, response, true),
          null);
    }

    @Override
    public Optional<Recount> recount(Response response) {
      return Optional.of(new Recount(new StringTokenizer(response.text()).countTokens(), "words"));
    }

    private void fill(Prompt prompt, StreamObserver observer) {
      tokensPrefilled += saved.add(prompt) ? prompt.tokens() : 0;
      cache = restores ? prompt.ids() : List.of();
    }

    @Override
    public List<String> checks() {
      return List.of();
    }

    @Override
    public Endpoint endpoint() {
      throw new UnsupportedOperationException();
    }

    @Override
    public Setup setup() {
      double placedMib = crowded && shrinksWhenCrowded ? gpuMib / 2.0 : (double) gpuMib;
      ServerFacts facts =
          new ServerFacts(
              null,
              null,
              null,
              null,
              null,
              null,
              null,
              placedMib,
              null,
              draftType == null ? "none" : "loaded",
              draftType,
              null,
              null,
              null,
              1,
              null,
              true,
              null,
              List.of(),
              Map.of(),
              cacheTakesWhatIsFree
                  ? new EngineFacts(
                      "sglang",
                      null,
                      null,
                      null,
                      null,
                      null,
                      crowded ? 9_000L : 80_000L,
                      null,
                      null)
                  : null);
      return new Setup(
          null,
          attached ? null : new Setup.Build("llama-server", "PATH", null, "0".repeat(64), Map.of()),
          new Setup.Model(name, name, modelMib << 20, null, null),
          List.of(),
          List.of(),
          Map.of(),
          facts,
          null,
          List.of());
    }

    @Override
    public boolean attached() {
      return attached;
    }

    @Override
    public MemoryClaim memory() {
      return new MemoryClaim(name, Math.max(0, modelMib - gpuMib), true, sharesRam ? gpuMib : 0);
    }

    @Override
    public Optional<ServerProcess> process() {
      InvocationHandler freezer =
          (proxy, method, arguments) ->
              switch (method.getName()) {
                case "switchesQuickly" -> true;
                case "pids" -> List.of();
                case "onExit" -> new CompletableFuture<Integer>();
                default -> {
                  frozen = method.getName().equals("freeze");
                  yield frozen;
                }
              };
      Class<?>[] type = {ServerProcess.class};
      return attached || !metered
          ? Optional.empty()
          : Optional.of(
              (ServerProcess) Proxy.newProxyInstance(getClass().getClassLoader(), type, freezer));
    }

    @Override
    public FenceReport fences() {
      throw new UnsupportedOperationException();
    }

    @Override
    public List<String> warnings() {
      return List.of();
    }

    @Override
    public double loadSeconds() {
      return attached ? 0 : loadSeconds;
    }

    @Override
    public TokenbandException explain(TokenbandException failure) {
      return new TokenbandException(name + " crashed", failure);
    }

    @Override
    public void close() {
      running = false;
    }
  }
}
