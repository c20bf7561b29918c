package dev.tokenband.internal.measure.scenario;

import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.launch.ServerNeeds;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What is sent. The same {@link ScriptId} gives the same requests, so that both sides of a
 * comparison get the same work.
 */
public interface Scenario {
  /** The context that this scenario's figures are filed under. */
  int context();

  /** The most prompt tokens in any request, for sizing the server. */
  default int longestPrompt() {
    return context();
  }

  /** What a launched server needs beyond {@link #longestPrompt}, where that is an estimate. */
  default ServerNeeds.Room room() {
    return ServerNeeds.Room.NONE;
  }

  /** The most tokens that any request asks for. */
  int longestAnswer();

  /** How many scripts make one sample when they are sent one at a time. */
  default int scriptsPerSample() {
    return 1;
  }

  /**
   * The last {@link Script#arrival} of the {@link #scriptsPerSample} scripts. Present only where
   * every script has one. Scripts come in the order of their arrival.
   */
  default Optional<Duration> recordedSpan() {
    return Optional.empty();
  }

  /**
   * Whether it measures what all the work before it has done to the server, which must then run
   * too.
   */
  default boolean dependsOnEarlierWork() {
    return false;
  }

  /** What a receipt must say about it, such as rows of a file that are left out. */
  default List<String> warnings() {
    return List.of();
  }

  /** What makes one sample's scripts, in order: a new object if it keeps a position in a file. */
  default Scenario forSample() {
    return this;
  }

  /** Whether the same texts have been sent in more than one pass. */
  default boolean wasRepeated() {
    return false;
  }

  /** Of what {@link #forSample} gave: why the scripts so far are lighter work than all of them. */
  default Optional<String> lighterThanTheWhole() {
    return Optional.empty();
  }

  /** Releases what {@link #forSample} holds. */
  default void endSample() {}

  /** May send untimed requests, such as for tokenizing. */
  Script script(InferenceClient client, ScriptId id);

  /**
   * Present where only the length of the prompts matters. Prefill and decoding can then be measured
   * apart, and token ids can be sent in place of text.
   */
  default Optional<FreshPrompts> asFiller() {
    return Optional.empty();
  }
}
