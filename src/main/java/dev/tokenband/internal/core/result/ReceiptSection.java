package dev.tokenband.internal.core.result;

/** What one kind of check keeps in the receipt. A later one replaces an earlier one of its kind. */
public sealed interface ReceiptSection permits Comparison, SweepRecord, AnswerRecord, CauseRecord {}
