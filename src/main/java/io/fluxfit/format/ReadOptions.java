package io.fluxfit.format;

import io.fluxfit.formula.syntax.Condition;
import io.fluxfit.time.TimeFormat;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How to turn the rows of a file, a body or a message into observations: which columns hold the
 * key, the time and the weight, which rows to keep, and how cells are spelt. Take {@link
 * #defaults}, or a {@link #builder}, whose methods explain each part. Immutable.
 */
public record ReadOptions(
    List<String> params,
    @Nullable String key,
    @Nullable String time,
    @Nullable String timeFormat,
    ZoneId zone,
    @Nullable String weight,
    List<String> missing,
    @Nullable String where,
    List<String> columns,
    @Nullable String sequence,
    Decimal decimal,
    @Nullable String sigma,
    @Nullable String format,
    @Nullable Charset encoding,
    @Nullable String sheet,
    @Nullable String runs,
    @Nullable String pivot,
    boolean partial) {
  private static final List<String> FORMATS =
      List.of("csv", "json", "line-protocol", "labelled", "xlsx");

  /** Which mark starts the decimals of a number such as {@code 1,234}. */
  public enum Decimal {
    /** The other numbers of its column decide. */
    AUTO,
    POINT,
    COMMA
  }

  /** Refuses a filter or a time format that cannot be understood. */
  public ReadOptions {
    params = List.copyOf(params);
    missing = List.copyOf(missing);
    columns = List.copyOf(columns);
    if (weight != null && sigma != null)
      throw new InputException("`weight` and `sigma` both say how much a row counts; give one");
    if (format != null) format = format.toLowerCase(Locale.ROOT);
    if (format != null && !FORMATS.contains(format))
      throw new InputException("`format` takes one of " + String.join(", ", FORMATS));
    if (where != null) Condition.parse(where);
    if (runs != null) Condition.parse(runs);
    if (pivot != null && !pivot.matches("(?s)[^:]*[^:\\s][^:]*:.*\\S.*"))
      throw new InputException(
          "`pivot` takes the column of names and that of values, as in `pivot entity_id:state`");
    partial |= pivot != null;
    try {
      if (timeFormat != null) new TimeFormat(timeFormat);
    } catch (IllegalArgumentException wrong) {
      throw new InputException(String.valueOf(wrong.getMessage()));
    }
  }

  /** No key, time, weight or filter. */
  public static ReadOptions defaults() {
    return builder().build();
  }

  /** Starts from the defaults. */
  public static Builder builder() {
    return new Builder();
  }

  /** Starts from these options. */
  public Builder toBuilder() {
    return builder()
        .params(params)
        .key(key)
        .time(time)
        .timeFormat(timeFormat)
        .zone(zone)
        .weight(weight)
        .missing(missing)
        .where(where)
        .columns(columns)
        .sequence(sequence)
        .decimal(decimal)
        .sigma(sigma)
        .format(format)
        .encoding(encoding)
        .sheet(sheet)
        .runs(runs)
        .pivot(pivot)
        .partial(partial);
  }

  /** Collects options. Null or an empty list means that one is not given. */
  public static final class Builder {
    private List<String> params = List.of();
    private @Nullable String key;
    private @Nullable String time;
    private @Nullable String timeFormat;
    private ZoneId zone = ZoneOffset.UTC;
    private @Nullable String weight;
    private List<String> missing = List.of();
    private @Nullable String where;
    private List<String> columns = List.of();
    private @Nullable String sequence;
    private Decimal decimal = Decimal.AUTO;
    private @Nullable String sigma;
    private @Nullable String format;
    private @Nullable Charset encoding;
    private @Nullable String sheet;
    private @Nullable String runs;
    private @Nullable String pivot;
    private boolean partial;

    private Builder() {}

    /** The formula's parameters; every other name is then a column. */
    public Builder params(List<String> names) {
      params = names;
      return this;
    }

    /** The column with one value for each independent fit. */
    public Builder key(@Nullable String column) {
      key = column;
      return this;
    }

    /**
     * The column that says when a row was measured; two, as in {@code Date,Time}; or three to six,
     * from the year to the second.
     */
    public Builder time(@Nullable String column) {
      time = column;
      return this;
    }

    /**
     * How timestamps are written: {@code day-first}, {@code month-first}, a pattern such as {@code
     * dd/MM/yyyy HH:mm} or {@code %d/%m/%Y %H:%M}, or for numbers {@code s}, {@code ms}, {@code
     * us}, {@code ns} or {@code excel}, or for durations {@code h:mm} or {@code mm:ss}.
     */
    public Builder timeFormat(@Nullable String format) {
      timeFormat = format;
      return this;
    }

    /** The zone of timestamps that carry no offset; UTC unless given. */
    public Builder zone(@Nullable ZoneId id) {
      zone = id == null ? ZoneOffset.UTC : id;
      return this;
    }

    /** Each row's weight, as one over its variance: a column, or an expression such as 1/y^2. */
    public Builder weight(@Nullable String expression) {
      weight = expression;
      return this;
    }

    /** Each row's standard deviation, in place of its weight: a column or an expression. */
    public Builder sigma(@Nullable String expression) {
      sigma = expression;
      return this;
    }

    /** Further markers for "no reading". Those that are numbers are compared as numbers. */
    public Builder missing(List<String> markers) {
      missing = markers;
      return this;
    }

    /** The condition that a row must meet, such as {@code rh < 90 and site == 'roof'}. */
    public Builder where(@Nullable String condition) {
      where = condition;
      return this;
    }

    /** The names of the columns of a table that has no header. */
    public Builder columns(List<String> names) {
      columns = names;
      return this;
    }

    /** The column with the number by which a repeated row is recognised. */
    public Builder sequence(@Nullable String column) {
      sequence = column;
      return this;
    }

    /** The decimal mark, for data that does not show it. */
    public Builder decimal(Decimal mark) {
      decimal = mark;
      return this;
    }

    /** One of csv, json, line-protocol, labelled and xlsx, where the content does not show it. */
    public Builder format(@Nullable String name) {
      format = name;
      return this;
    }

    /** The encoding of text that has no byte-order mark; UTF-8 unless given. */
    public Builder encoding(@Nullable Charset charset) {
      encoding = charset;
      return this;
    }

    /** A workbook's sheet; unless given, the first that has the formula's columns. */
    public Builder sheet(@Nullable String name) {
      sheet = name;
      return this;
    }

    /** The condition that rows meet during a run, such as {@code heater == 0}. */
    public Builder runs(@Nullable String condition) {
      runs = condition;
      return this;
    }

    /**
     * For a long table, as in {@code entity_id:state}: the first column says which quantity the
     * second holds. Its rows are {@link #partial}.
     */
    public Builder pivot(@Nullable String nameAndValue) {
      pivot = nameAndValue;
      return this;
    }

    /**
     * Whether a row may have only some of the formula's columns, for a fitter with a join or an
     * average. Files are then read in the order of their times.
     */
    public Builder partial(boolean parts) {
      partial = parts;
      return this;
    }

    /** The options. */
    public ReadOptions build() {
      return new ReadOptions(
          params,
          key,
          time,
          timeFormat,
          zone,
          weight,
          missing,
          where,
          columns,
          sequence,
          decimal,
          sigma,
          format,
          encoding,
          sheet,
          runs,
          pivot,
          partial);
    }
  }
}
