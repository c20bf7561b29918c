package dev.tokenband;

import org.apiguardian.api.API;

/**
 * The attributes of each annotation, as methods for {@link Tokenband}. They have the annotation's
 * names, meanings and defaults. Only Tokenband implements these interfaces.
 */
@API(status = API.Status.STABLE, since = "0.2.0")
public final class Options {
  private Options() {}

  /** The attributes of {@link LlamaServer}. */
  public interface OfLlamaServer {
    OfLlamaServer binary(String path);

    OfLlamaServer release(String release);

    OfLlamaServer image(String image);

    OfLlamaServer containerArgs(String... flags);

    OfLlamaServer model(String model);

    OfLlamaServer label(String label);

    OfLlamaServer args(String... flags);

    OfLlamaServer env(String... assignments);

    OfLlamaServer startupSeconds(int seconds);
  }

  /** The attributes of {@link OpenAiServer}. */
  public interface OfOpenAiServer {
    OfOpenAiServer url(String url);

    OfOpenAiServer model(String model);

    OfOpenAiServer label(String label);

    OfOpenAiServer apiKeyEnv(String variable);

    OfOpenAiServer command(String... words);

    OfOpenAiServer stopCommand(String... words);

    OfOpenAiServer image(String image);

    OfOpenAiServer containerArgs(String... flags);

    OfOpenAiServer args(String... words);

    OfOpenAiServer env(String... assignments);

    OfOpenAiServer startupSeconds(int seconds);
  }

  /** The attributes of {@link Workload}. */
  public interface OfWorkload {
    OfWorkload tokens(int tokens);

    OfWorkload repeats(int repeats);

    OfWorkload warmups(int warmups);

    OfWorkload prefillTokens(int tokens);

    OfWorkload corpus(String file);

    OfWorkload request(String json);

    OfWorkload chat(boolean chat);

    OfWorkload prefillOnce(boolean once);

    OfWorkload naturalStop(boolean natural);
  }

  /** The attributes of {@link Conversation}. */
  public interface OfConversation {
    OfConversation turns(int turns);

    OfConversation messageTokens(int tokens);

    OfConversation users(int users);
  }

  /** The attributes of {@link Embeddings}. */
  public interface OfEmbeddings {
    OfEmbeddings batch(int inputs);

    OfEmbeddings rerank(boolean rerank);
  }

  /** The attributes of {@link Checkup}. */
  public interface OfCheckup {
    OfCheckup skip(String... parts);

    OfCheckup only(String... parts);
  }

  /** The attributes of {@link Requests}. */
  public interface OfRequests {
    OfRequests file(String file);

    OfRequests limit(int rows);

    OfRequests scale(double scale);
  }

  /** The attributes of {@link Concurrency}. */
  public interface OfConcurrency {
    OfConcurrency value(int... streams);

    OfConcurrency windowSeconds(int seconds);
  }

  /** The attributes of {@link Arrivals}. */
  public interface OfArrivals {
    OfArrivals value(double... perSecond);

    OfArrivals windowSeconds(int seconds);

    OfArrivals burstiness(double shape);

    OfArrivals replaySpeed(double factor);

    OfArrivals findCapacity(boolean find);
  }

  /** The attributes of {@link ExpectSlo}. */
  public interface OfExpectSlo {
    OfExpectSlo ttftMs(double limit);

    OfExpectSlo tpotMs(double limit);

    OfExpectSlo latencyMs(double limit);

    OfExpectSlo share(double fraction);
  }

  /** The attributes of {@link Fenced}. */
  public interface OfFenced {
    OfFenced value(Fence... fences);

    OfFenced cpus(String list);

    OfFenced memory(String size);
  }

  /** The attributes of {@link ExpectBand}. */
  public interface OfExpectBand {
    OfExpectBand value(double... edges);

    OfExpectBand min(double min);

    OfExpectBand max(double max);

    OfExpectBand range(String range);

    OfExpectBand floor(double floor);

    OfExpectBand ceiling(double ceiling);

    OfExpectBand percentile(double percentile);

    OfExpectBand metric(Metric metric);

    OfExpectBand context(int context);

    OfExpectBand concurrency(int streams);

    OfExpectBand rate(double perSecond);

    OfExpectBand failIfBetter(boolean fail);
  }

  /** The attributes of {@link ExpectBaseline}. */
  public interface OfExpectBaseline {
    OfExpectBaseline file(String file);

    OfExpectBaseline tolerance(double fraction);

    OfExpectBaseline metrics(Metric... metrics);
  }

  /** The attributes of {@link ExpectSameAnswers}. */
  public interface OfExpectSameAnswers {
    OfExpectSameAnswers maxDivergence(double divergence);
  }

  /** The attributes of {@link ExpectBuildArch}. */
  public interface OfExpectBuildArch {
    OfExpectBuildArch value(String archs);

    OfExpectBuildArch includes(String... archs);

    OfExpectBuildArch cpu(String... features);
  }

  /** The attributes of {@link ExpectDraftHead}. */
  public interface OfExpectDraftHead {
    OfExpectDraftHead value(DraftHead state);

    OfExpectDraftHead type(String type);

    OfExpectDraftHead minAcceptance(double share);
  }

  /** The attributes of {@link ExpectSetup}. */
  public interface OfExpectSetup {
    OfExpectSetup value(String... facts);
  }

  /** The attributes of {@link ExpectPlacement}. */
  public interface OfExpectPlacement {
    OfExpectPlacement value(Placement placement);

    OfExpectPlacement minGpuMiB(int mib);
  }

  /** The attributes that both kinds of comparison have. */
  public interface OfComparison<S> {
    S binary(String path);

    S release(String release);

    S url(String url);

    S command(String... words);

    S stopCommand(String... words);

    S image(String image);

    S containerArgs(String... flags);

    S model(String model);

    S args(String... flags);

    S env(String... assignments);

    S request(String json);

    S metrics(Metric... metrics);

    S starts(int starts);

    S budgetSeconds(int seconds);
  }

  /** The attributes of {@link ExpectNoSlowerThan}. */
  public interface OfExpectNoSlowerThan extends OfComparison<OfExpectNoSlowerThan> {
    OfExpectNoSlowerThan detect(double fraction);

    OfExpectNoSlowerThan percentile(double percentile);

    OfExpectNoSlowerThan explain(boolean explain);
  }

  /** The attributes of {@link ExpectFasterThan}. */
  public interface OfExpectFasterThan extends OfComparison<OfExpectFasterThan> {
    OfExpectFasterThan by(double fraction);
  }

  /** The attributes of {@link Sweep}. Make each stage with {@link Tokenband#stage}. */
  public interface OfSweep {
    OfSweep value(Stage... stages);

    OfSweep metric(Metric metric);

    OfSweep budgetSeconds(int seconds);
  }
}
