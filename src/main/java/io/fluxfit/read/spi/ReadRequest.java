package io.fluxfit.read.spi;

import io.fluxfit.format.InputException;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Formula;
import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.Condition;
import io.fluxfit.formula.syntax.FormulaException;
import io.fluxfit.formula.syntax.Header;
import io.fluxfit.read.cell.WeightRule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a caller wants from a source.
 *
 * @param model null until the formula has met a header
 * @param required the columns that the source must have
 * @param applied whether the rows are for a finished fit
 * @param recorded whether the source is a finished file, and not one that may run unattended
 */
public record ReadRequest(
    Formula formula,
    @Nullable Model model,
    ReadOptions options,
    List<String> required,
    boolean recorded,
    Binding binding,
    boolean applied) {
  private static final int WIDE = 200;

  private ReadRequest(
      Formula formula, @Nullable Model model, ReadOptions options, List<String> anchors) {
    this(formula, model, options, anchors, false, Binding.of(formula), false);
  }

  public static ReadRequest toFit(Formula formula, ReadOptions options) {
    return new ReadRequest(formula, null, options, formula.targets());
  }

  public static ReadRequest toFit(Model model, ReadOptions options) {
    return new ReadRequest(model.formula(), model, options, model.inReadingOrder().columns());
  }

  /** More rows for a model. Those that have no target can still be predicted. */
  public static ReadRequest toContinue(Model model, ReadOptions options) {
    Model read = model.inReadingOrder();
    List<String> anchors = read.inputs().isEmpty() ? read.columns() : read.inputs();
    return new ReadRequest(model.formula(), model, options, anchors);
  }

  /** Rows for a finished fit, which must have these columns and need not have their weights. */
  public static ReadRequest toApply(Model model, ReadOptions options, List<String> needed) {
    Formula formula = model.formula();
    return new ReadRequest(formula, model, options, needed, false, Binding.of(formula), true);
  }

  /** The columns of several formulas at once, of which this is the first. */
  public static ReadRequest toCompare(Formula first, Binding all, ReadOptions options) {
    return new ReadRequest(first, null, options, first.targets(), false, all, false);
  }

  /** The model for a source that has no header. */
  public Model bindWithoutHeader() {
    return model != null ? model : binding.bindWithoutHeader(options.params());
  }

  public ReadRequest bound(Model to) {
    return new ReadRequest(formula, to, options, required, recorded, binding, applied);
  }

  public ReadRequest ofRecording() {
    return new ReadRequest(formula, model, options, required, true, binding, applied);
  }

  /** The columns by which the header is recognised. A file of parts may lack any one. */
  public List<String> anchors() {
    return options.partial() ? pivotColumns() : required;
  }

  /** The column of names and that of values in a long table; else none. */
  public List<String> pivotColumns() {
    String pivot = options.pivot();
    return pivot == null
        ? List.of()
        : Arrays.stream(pivot.split(":", 2)).map(String::strip).toList();
  }

  public boolean isPivoted() {
    return options.pivot() != null;
  }

  /** Every name in the formula and the options that may be a column. */
  public List<String> names() {
    List<String> names = quantities();
    if (options.time() != null) names.addAll(List.of(options.time().split(" *, *", -1)));
    for (String name : new String[] {options.key(), options.time(), options.sequence()}) {
      if (name != null) names.add(name);
    }
    names.addAll(pivotColumns());
    return names;
  }

  /** The names that may be readings: those of the formula, the weight and the conditions. */
  public List<String> quantities() {
    List<String> names = new ArrayList<>(model == null ? binding.names() : model.columns());
    names.removeAll(options.params());
    WeightRule weight = WeightRule.from(options);
    if (weight != null) names.addAll(weight.fields());
    for (String condition : new String[] {options.where(), options.runs()}) {
      if (condition != null) names.addAll(Condition.parse(condition).names());
    }
    return names;
  }

  public Model boundModel() {
    return Objects.requireNonNull(model);
  }

  /** The filter on rows, if there is one. */
  public @Nullable Condition condition() {
    return options.where() == null ? null : Condition.parse(options.where());
  }

  /** The columns that the time option names: one, a date and a time of day, or a date's parts. */
  public List<String> timeColumns(List<String> header) {
    String time = options.time();
    if (time == null) return List.of();
    if (header.contains(time)) return List.of(time);
    String[] parts = time.split(",", -1);
    if (parts.length > 6) {
      throw new InputException(
          "`time` takes one column, two as in `time Date,Time`, or three to six from year to second");
    }
    return parts.length == 1 ? List.of(time) : Arrays.stream(parts).map(String::strip).toList();
  }

  public boolean isMetBy(List<String> columns) {
    try {
      check(columns);
      return true;
    } catch (IllegalArgumentException unsuitable) {
      return false;
    }
  }

  /** Refuses columns that do not suit it. */
  public void check(List<String> columns) {
    if (options.partial()) {
      checkPart(new Header(columns));
    } else if (model == null && columns.size() > WIDE) {
      // With thousands of terms, binding takes too long to be done merely as a test.
      Header header = new Header(columns);
      for (String name : required) header.require(name);
    } else {
      bind(columns, List.of());
    }
  }

  private void checkPart(Header header) {
    for (String name : pivotColumns()) header.require(name);
    if (isPivoted() || formula.takesEveryColumn()) return;
    for (String name : quantities()) if (header.findIgnoringCase(name).isPresent()) return;
    throw new InputException(
        "the data has no column of the formula"
            + Header.nearest(quantities(), header.names())
            + "; "
            + header);
  }

  /**
   * The model for data with these columns.
   *
   * @param notNumbers further columns that {@code ~ .} leaves out
   * @throws IllegalArgumentException if they lack one that is needed
   */
  public Model bind(List<String> columns, Collection<String> notNumbers) {
    Header header = new Header(columns);
    if (isPivoted() && model == null && formula.takesEveryColumn())
      throw new InputException(
          "'~ .' does not go with `pivot`; name the series, as in y ~ x1 + x2");
    List<String> reserved = new ArrayList<>(pivotColumns());
    reserved.addAll(timeColumns(columns));
    for (String name : new String[] {options.key(), options.sequence()}) {
      if (name != null) reserved.add(name);
    }
    WeightRule weight = WeightRule.from(options);
    if (weight != null && !applied) reserved.addAll(weight.columnsIn(header));
    Model bound = model;
    if (bound == null) {
      List<String> leftOut = new ArrayList<>(reserved);
      leftOut.addAll(notNumbers);
      bound = binding.bind(columns, options.params(), leftOut);
    }
    for (String name : required) header.require(name);
    for (String name : reserved) header.require(name);
    requireNames("where", options.where(), header);
    requireNames("runs", options.runs(), header);
    return bound;
  }

  private static void requireNames(String option, @Nullable String condition, Header header) {
    if (condition == null) return;
    try {
      for (String name : Condition.parse(condition).names()) header.require(name);
    } catch (FormulaException absent) {
      throw new InputException(
          "`" + option + "`: " + absent.getMessage() + " (put text in quotes)");
    }
  }
}
