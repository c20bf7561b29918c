package dev.tokenband.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;

/** SmolLM2-135M-Instruct, as ci/install-servers converts it. Tag its tests {@code trained}. */
public final class TrainedModel {

  private TrainedModel() {}

  /** {@code type} is F16, Q8_0, Q4_K_M or Q4_0. */
  public static String of(String type) {
    Path file = RealServer.cache().resolve("models/smollm2/" + type + ".gguf");
    assertThat(file).as("run ci/install-servers first").exists();
    return file.toString();
  }
}
