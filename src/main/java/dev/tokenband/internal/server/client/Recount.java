package dev.tokenband.internal.server.client;

/** The tokens in an output's text, and the tokenizer that counted them. */
public record Recount(int tokens, String by) {}
