package dev.tokenband.internal.server.client;

/**
 * One request.
 *
 * @param tokens how many tokens to generate
 * @param cached whether the server is meant to hold this prompt already; checked either way
 */
public record Request(Prompt prompt, int tokens, boolean cached) {}
