package dev.tokenband;

import dev.tokenband.internal.frontend.builder.AnnotationInstances;
import dev.tokenband.internal.frontend.builder.Declaration;
import dev.tokenband.internal.frontend.builder.StandaloneRun;
import java.lang.annotation.Annotation;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apiguardian.api.API;
import org.assertj.core.annotation.CheckReturnValue;

/**
 * Declares and runs a test without annotations: for a URL that is known only at run time, a {@code
 * TestFactory}, or another test framework. Each method stands for the annotation of the same name.
 *
 * <pre>{@code
 * Receipt receipt =
 *     Tokenband.test("decodeAt4K")
 *         .openAiServer(server -> server.url(url))
 *         .context(4096)
 *         .expectBand(31, 59)
 *         .run();
 * assertThat(receipt).passed();
 * }</pre>
 *
 * <p>A later call replaces an earlier one of the same kind, but bands add up. A builder is not
 * thread-safe. Tests run one at a time on a machine, as annotated ones do.
 */
@API(status = API.Status.STABLE, since = "0.2.0")
public final class Tokenband {
  private final Declaration declaration;

  private Tokenband(String name) {
    declaration = new Declaration(name);
  }

  /** {@return a builder for a test of that name} Its folder and its baseline go by the name. */
  public static Tokenband test(String name) {
    return new Tokenband(name);
  }

  /** Sets a {@code tokenband.*} setting or a placeholder's value, over the system property. */
  public Tokenband set(String key, String value) {
    declaration.set(key, value);
    return this;
  }

  /** Adds one of Tokenband's annotations, such as one that another framework found on a method. */
  public Tokenband with(Annotation annotation) {
    declaration.add(annotation);
    return this;
  }

  private <O> Tokenband with(
      Class<? extends Annotation> type, Class<O> options, Consumer<O> filler) {
    return with(AnnotationInstances.fill(type, options, filler));
  }

  /** As {@link LlamaServer}. */
  public Tokenband llamaServer(Consumer<Options.OfLlamaServer> options) {
    return with(LlamaServer.class, Options.OfLlamaServer.class, options);
  }

  /** As {@link OpenAiServer}. */
  public Tokenband openAiServer(Consumer<Options.OfOpenAiServer> options) {
    return with(OpenAiServer.class, Options.OfOpenAiServer.class, options);
  }

  /** As {@link Context}. */
  public Tokenband context(int... tokens) {
    return with(AnnotationInstances.of(Context.class, Map.of("value", tokens.clone())));
  }

  /** As {@link Workload}. */
  public Tokenband workload(Consumer<Options.OfWorkload> options) {
    return with(Workload.class, Options.OfWorkload.class, options);
  }

  /** As {@link Conversation}. */
  public Tokenband conversation(Consumer<Options.OfConversation> options) {
    return with(Conversation.class, Options.OfConversation.class, options);
  }

  /** As {@link Embeddings}. */
  public Tokenband embeddings(Consumer<Options.OfEmbeddings> options) {
    return with(Embeddings.class, Options.OfEmbeddings.class, options);
  }

  /** As {@link Checkup}. */
  public Tokenband checkup(Consumer<Options.OfCheckup> options) {
    return with(Checkup.class, Options.OfCheckup.class, options);
  }

  /** As {@link Requests}. */
  public Tokenband requests(Consumer<Options.OfRequests> options) {
    return with(Requests.class, Options.OfRequests.class, options);
  }

  /** As {@link Concurrency}. */
  public Tokenband concurrency(Consumer<Options.OfConcurrency> options) {
    return with(Concurrency.class, Options.OfConcurrency.class, options);
  }

  /** As {@link Arrivals}. */
  public Tokenband arrivals(Consumer<Options.OfArrivals> options) {
    return with(Arrivals.class, Options.OfArrivals.class, options);
  }

  /** As {@link ExpectSlo}. */
  public Tokenband expectSlo(Consumer<Options.OfExpectSlo> options) {
    return with(ExpectSlo.class, Options.OfExpectSlo.class, options);
  }

  /** As {@link Fenced}. */
  public Tokenband fenced(Consumer<Options.OfFenced> options) {
    return with(Fenced.class, Options.OfFenced.class, options);
  }

  /** As {@link ExpectBand} on the median decode rate. */
  public Tokenband expectBand(double min, double max) {
    return expectBand(band -> band.value(min, max));
  }

  /** As {@link ExpectBand}. */
  public Tokenband expectBand(Consumer<Options.OfExpectBand> options) {
    return with(ExpectBand.class, Options.OfExpectBand.class, options);
  }

  /** As {@link ExpectBaseline}. */
  public Tokenband expectBaseline(Consumer<Options.OfExpectBaseline> options) {
    return with(ExpectBaseline.class, Options.OfExpectBaseline.class, options);
  }

  /** As {@link ExpectSameAnswers}. */
  public Tokenband expectSameAnswers(Consumer<Options.OfExpectSameAnswers> options) {
    return with(ExpectSameAnswers.class, Options.OfExpectSameAnswers.class, options);
  }

  /** As {@link ExpectBuildArch}. */
  public Tokenband expectBuildArch(Consumer<Options.OfExpectBuildArch> options) {
    return with(ExpectBuildArch.class, Options.OfExpectBuildArch.class, options);
  }

  /** As {@link ExpectDraftHead}. */
  public Tokenband expectDraftHead(Consumer<Options.OfExpectDraftHead> options) {
    return with(ExpectDraftHead.class, Options.OfExpectDraftHead.class, options);
  }

  /** As {@link ExpectSetup}. */
  public Tokenband expectSetup(Consumer<Options.OfExpectSetup> options) {
    return with(ExpectSetup.class, Options.OfExpectSetup.class, options);
  }

  /** As {@link ExpectPlacement}. */
  public Tokenband expectPlacement(Consumer<Options.OfExpectPlacement> options) {
    return with(ExpectPlacement.class, Options.OfExpectPlacement.class, options);
  }

  /** As {@link ExpectNoSlowerThan}. */
  public Tokenband expectNoSlowerThan(Consumer<Options.OfExpectNoSlowerThan> options) {
    return with(ExpectNoSlowerThan.class, Options.OfExpectNoSlowerThan.class, options);
  }

  /** As {@link ExpectFasterThan}. */
  public Tokenband expectFasterThan(Consumer<Options.OfExpectFasterThan> options) {
    return with(ExpectFasterThan.class, Options.OfExpectFasterThan.class, options);
  }

  /** As {@link Sweep}. */
  public Tokenband sweep(Consumer<Options.OfSweep> options) {
    return with(Sweep.class, Options.OfSweep.class, options);
  }

  /** {@return a {@link Stage} with these candidates, for {@link #sweep}} */
  public static Stage stage(String... candidates) {
    return AnnotationInstances.of(Stage.class, Map.of("value", candidates.clone()));
  }

  /**
   * Runs the test and fails as its annotations would: a miss throws an {@link AssertionError}.
   *
   * @return the receipt of a test that passed
   */
  public Receipt verify() {
    return StandaloneRun.verify(
        declaration, receipt -> TokenbandAssertions.assertThat(receipt).passed());
  }

  /**
   * Runs the test, and writes its receipt and the report. A missed expectation does not throw:
   * judge the receipt with {@link ReceiptAssert#passed}. Under JUnit, a miss that is never judged
   * fails the build; elsewhere it is printed when the JVM ends. A wrong declaration, or a server
   * that fails, throws an unchecked exception that names the cause.
   */
  @CheckReturnValue
  public Receipt run() {
    return StandaloneRun.run(declaration);
  }

  /** As {@link #run} for each test in turn, on one server as under {@link SharedServer}. */
  @CheckReturnValue
  public static List<Receipt> runOnSharedServer(List<Tokenband> tests) {
    return StandaloneRun.runOnSharedServer(tests.stream().map(Tokenband::declaration).toList());
  }

  /** {@return what this builder was given} It is for Tokenband's own front ends, and may change. */
  @API(status = API.Status.INTERNAL, since = "0.2.0")
  public Declaration declaration() {
    return declaration;
  }
}
