package io.fluxfit.formula.syntax;

import java.util.List;
import java.util.Set;

/**
 * What stands after {@code ~}.
 *
 * @param everyColumn whether it has the dot
 * @param leftOut the columns that are taken from the dot
 */
public record TermList(
    List<Term> list, boolean intercept, boolean everyColumn, Set<String> leftOut) {
  /** Those of a formula with {@code =}. */
  public static final TermList NONE = new TermList(List.of(), false, false, Set.of());

  /**
   * What one coefficient multiplies.
   *
   * @param label the coefficient's name
   * @param arithmetic its text in a formula with {@code =}, fit to follow {@code *}
   */
  public record Term(String label, Expr expression, String arithmetic) {}

  /** Reads up to the end of the terms. */
  public static TermList read(Parser parser) {
    return new TermsReader(parser).read();
  }
}
