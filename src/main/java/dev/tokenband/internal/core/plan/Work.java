package dev.tokenband.internal.core.plan;

/**
 * What a test sends, as far as the cells of its figures do not say.
 *
 * @param scenario {@link #PROMPTS}, or another scenario with its attributes
 * @param tokens the length of an answer, as the workload declares it
 */
public record Work(String scenario, int tokens) {
  public static final String PROMPTS = "prompts";
}
