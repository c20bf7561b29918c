package dev.tokenband.internal.core.result;

import org.jspecify.annotations.Nullable;

/**
 * One turn of the chats in a run, over all their users.
 *
 * @param turn counted from 1
 * @param ttftMs the mean
 * @param cacheHitRate null where the server had seen nothing of the prompt, or does not tell
 */
public record Turn(int turn, double ttftMs, @Nullable Double cacheHitRate) {}
