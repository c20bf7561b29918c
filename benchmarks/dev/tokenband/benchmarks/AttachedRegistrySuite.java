package dev.tokenband.benchmarks;

import dev.tokenband.OpenAiServer;

/** The registry's protocol on a running server, such as vLLM. Give it with {@code -Durl}. */
@OpenAiServer(url = "${url}", label = "${recipe:my-recipe}")
class AttachedRegistrySuite extends RegistryProtocolSuite {}
