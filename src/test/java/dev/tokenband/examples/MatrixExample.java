package dev.tokenband.examples;

import dev.tokenband.ExpectBand;
import dev.tokenband.LlamaServer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MatrixExample {

  @ParameterizedTest
  @CsvSource({
    "models/q4.gguf, -fa on, 31..",
    "models/q4.gguf, -fa on -ctk q8_0, 28..",
    "models/q8.gguf, -fa on, 19.."
  })
  @LlamaServer(model = "${0}", args = "-ngl 99 ${1...}")
  @ExpectBand(range = "${2}")
  void decode(String model, String flags, String band) {}
}
