package dev.tokenband.internal.server.openai;

import dev.tokenband.internal.server.client.InferenceClient;

/** A client that has found out which model and server are behind an OpenAI-compatible address. */
interface ApiClient extends InferenceClient {
  String modelName();

  boolean isLlamaCpp();
}
