package dev.tokenband.internal.core.plan;

import dev.tokenband.DraftHead;
import dev.tokenband.internal.support.Numbers;

/**
 * Whether, and how, the server must speculate.
 *
 * @param type such as draft-mtp, or empty for any
 * @param minAcceptance the least share of drafted tokens that is accepted, or NaN
 */
public record DraftExpectation(DraftHead state, String type, double minAcceptance) {
  public DraftExpectation {
    Require.that(
        state == DraftHead.LOADED || (type.isEmpty() && Double.isNaN(minAcceptance)),
        "@ExpectDraftHead(REFUSED) cannot have a type or a minAcceptance. Remove them, or expect LOADED.");
    Require.that(
        Double.isNaN(minAcceptance) || (minAcceptance > 0 && minAcceptance <= 1),
        "@ExpectDraftHead minAcceptance is "
            + Numbers.plain(minAcceptance)
            + ". Give a fraction above 0 and up to 1, such as 0.6.");
  }
}
