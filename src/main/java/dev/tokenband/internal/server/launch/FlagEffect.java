package dev.tokenband.internal.server.launch;

import java.util.List;

/**
 * What a running server made of its flags.
 *
 * @param notes such as "-ngl 99 has no effect: all weights are on the CPU"
 * @param key equal for two servers whose flags differ only in idle ones; a hash, since flags hold
 *     keys
 */
public record FlagEffect(List<String> notes, String key) {}
