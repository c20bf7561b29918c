package dev.tokenband.internal.run.sweep;

import java.util.List;

/**
 * One set of flags in the search.
 *
 * @param change the words that made it, or none for the start
 * @param wanted all its flags in the neutral spelling that later stages edit
 * @param flags the same as this build spells them
 */
record FlagSet(List<String> change, List<String> wanted, List<String> flags) {}
