package io.fluxfit.read.cell;

import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.syntax.Condition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The filter and the weight of rows that are put together from parts. A reader cannot apply them to
 * a part that lacks their columns, so it hands on what they read as a batch's operands. Immutable.
 */
public final class PartRule {
  /** In a part, NaN is a column that it lacks. This NaN says that the column has no reading. */
  public static final double NO_READING = Double.longBitsToDouble(0x7ff8_0000_0000_0001L);

  /** The operand that is 1 where a part's time is only its arrival from a backlog. */
  public static final int UNDATED = 0;

  /** The operand that is 1 where a part has met the whole filter by itself. */
  public static final int PASSED = 1;

  /** Then come a number and a text for each name in the filter, and the weight's fields. */
  private static final int FIRST_NAME = 2;

  /** The filter, the weight and the sigma come before the times that the filter quotes. */
  private static final int FIRST_INSTANT = 3;

  public static final PartRule NONE = new PartRule(List.of("", "", ""));

  private final List<String> words;
  private final @Nullable Condition filter;
  private final @Nullable WeightRule weight;
  private final List<String> sortedTexts;
  private final double[] instants;
  private final int firstWeightField;
  private final int operands;

  /** From the {@link #words} of another. */
  public PartRule(List<String> words) {
    this.words = words;
    filter = words.get(0).isEmpty() ? null : Condition.parse(words.get(0));
    weight = WeightRule.from(ReadOptions.builder().weight(given(1)).sigma(given(2)).build());
    sortedTexts =
        filter == null ? List.of() : filter.quoted().stream().distinct().sorted().toList();
    instants = words.stream().skip(FIRST_INSTANT).mapToDouble(Double::parseDouble).toArray();
    firstWeightField = FIRST_NAME + (filter == null ? 0 : 2 * filter.names().size());
    operands =
        filter == null && weight == null
            ? 0
            : firstWeightField + (weight == null ? 0 : weight.fields().size());
  }

  private @Nullable String given(int word) {
    return words.get(word).isEmpty() ? null : words.get(word);
  }

  /** The rule of these options. {@code instant} reads the times that the filter quotes. */
  public static PartRule of(ReadOptions options, ToDoubleFunction<String> instant) {
    List<String> words = new ArrayList<>();
    for (String text : new String[] {options.where(), options.weight(), options.sigma()})
      words.add(text == null ? "" : text);
    if (options.where() != null) {
      for (String quoted : Condition.parse(options.where()).quoted())
        words.add(Double.toString(instant.applyAsDouble(quoted)));
    }
    return new PartRule(List.copyOf(words));
  }

  /** What a batch carries of it. */
  public List<String> words() {
    return words;
  }

  /** Whether a part says anything of a column, if only that it has no reading. */
  public static boolean isGiven(double value) {
    return !Double.isNaN(value)
        || Double.doubleToRawLongBits(value) == Double.doubleToRawLongBits(NO_READING);
  }

  /** How many operands it reads. */
  public int operands() {
    return operands;
  }

  /** The operand with the number of the filter's name. Its {@link #code} follows it. */
  public int operandOfName(int name) {
    return FIRST_NAME + 2 * name;
  }

  public int operandOfWeight(int field) {
    return firstWeightField + field;
  }

  /** A number for a text, which keeps its order among the quoted texts, and a hash of it. */
  public double code(String text) {
    if (text.isEmpty()) return NO_READING;
    int place = Collections.binarySearch(sortedTexts, text);
    return place >= 0 ? place : place * 0x1p32 + Integer.toUnsignedLong(text.hashCode());
  }

  /** A text that compares as the one with this code would. */
  private String textOf(double code) {
    if (Double.isNaN(code)) return "";
    if (code >= 0) return sortedTexts.get((int) code);
    int smaller = ~(int) Math.floor(code / 0x1p32);
    return (smaller == 0 ? "" : sortedTexts.get(smaller - 1)) + "\0" + code;
  }

  /** Whether a whole row meets the filter. Its operands start at {@code first}. */
  public boolean passes(double[] row, int first) {
    if (filter == null || row[first + PASSED] > 0) return true;
    return filter.test(
        new Condition.Row() {
          @Override
          public double number(int name) {
            return row[first + operandOfName(name)];
          }

          @Override
          public String text(int name) {
            return textOf(row[first + operandOfName(name) + 1]);
          }

          @Override
          public double instant(int quoted) {
            return instants[quoted];
          }
        });
  }

  public boolean weighs() {
    return weight != null;
  }

  /** A whole row's weight. Its operands start at {@code first}. */
  public double weight(double[] row, int first) {
    if (weight == null) return 1;
    int column = first + firstWeightField;
    if (weight.isColumn() || isGiven(row[column])) return weight.of(row[column]);
    return weight.of(Arrays.copyOfRange(row, column + 1, first + operands));
  }
}
