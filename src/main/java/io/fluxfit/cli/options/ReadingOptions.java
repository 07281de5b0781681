package io.fluxfit.cli.options;

import io.fluxfit.Fitter;
import io.fluxfit.FitterBuilder;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Model;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a source is spelt, for fitting and predicting alike. */
public final class ReadingOptions {
  @Option(
      names = "--key",
      paramLabel = "COLUMN",
      description = "The column that names the sensor. Each sensor has its own fit.")
  @Nullable String key;

  @Option(
      names = "--time",
      paramLabel = "COLUMN",
      description =
          "When each row was measured; two columns as Date,Time, or up to six from year to second."
              + " Default: a file's only timestamp column, or the arrival.")
  @Nullable String time;

  @Option(
      names = "--time-format",
      paramLabel = "FORMAT",
      description =
          "day-first, month-first, a pattern such as 'dd/MM/yyyy HH:mm', s, ms, us, ns or excel"
              + " for numbers, or h:mm or mm:ss for durations. Default: recognised.")
  @Nullable String timeFormat;

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description = "The zone of timestamps with no offset, such as Europe/Rome. Default: UTC.")
  @Nullable String zone;

  @Option(
      names = "--missing",
      paramLabel = "MARKER",
      description = "A further marker for no reading, such as -200. Repeatable.")
  List<String> missing = List.of();

  @Option(
      names = "--where",
      paramLabel = "CONDITION",
      description = "Use only these rows, as in \"rh < 90 and site == 'roof'\".")
  @Nullable String where;

  @Option(
      names = "--columns",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "NAME,...",
      description = "The columns of a table that has no header.")
  List<String> columns = List.of();

  @Option(
      names = "--decimal",
      paramLabel = "MARK",
      description = "point or comma, for numbers such as 1,234. Default: recognised.")
  ReadOptions.Decimal decimal = ReadOptions.Decimal.AUTO;

  @Option(
      names = "--format",
      paramLabel = "NAME",
      description = "csv, json, line-protocol, labelled or xlsx. Default: recognised.")
  @Nullable String format;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "Such as windows-1252. Default: UTF-8, or what a byte-order mark says.")
  @Nullable String encoding;

  @Option(
      names = "--sheet",
      paramLabel = "NAME",
      description = "A workbook's sheet. Default: the first that has the formula's columns.")
  @Nullable String sheet;

  @Option(
      names = "--join",
      paramLabel = "AGE",
      description =
          "Pair each target with the latest value of each input from other rows, files or topics, if"
              + " that is no older than this, such as 30s.")
  @Nullable Duration join;

  @Option(
      names = "--average",
      paramLabel = "SPAN",
      description =
          "Average each column over spans of the clock, such as 1h, and make each span a row.")
  @Nullable Duration average;

  @Option(
      names = "--pivot",
      paramLabel = "NAME:VALUE",
      description =
          "Read a long table, whose column NAME says which quantity VALUE holds. Without --join or"
              + " --average, readings of the same time make a row.")
  @Nullable String pivot;

  /** The settings by which rows are lined up, for a command that fits nothing. */
  public Settings settings(Model model) {
    return lineUp(Fitter.of(model)).build().settings();
  }

  /** Gives a fit the zone, and its join or average. */
  public FitterBuilder lineUp(FitterBuilder builder) {
    ZoneId id = zoneId();
    if (id != null) builder.with(Setting.ZONE, id);
    if (average != null) builder.average(average);
    if (join != null) builder.join(join);
    else if (pivot != null && average == null) builder.join(Duration.ZERO);
    return builder;
  }

  public ReadOptions.Builder builder() {
    return ReadOptions.builder()
        .key(key)
        .time(time)
        .timeFormat(timeFormat)
        .zone(zoneId())
        .missing(missing)
        .where(where)
        .columns(columns)
        .decimal(decimal)
        .format(format)
        .encoding(charset())
        .sheet(sheet)
        .pivot(pivot)
        .partial(join != null || average != null);
  }

  public boolean hasZone() {
    return zone != null;
  }

  private @Nullable ZoneId zoneId() {
    try {
      return zone == null ? null : ZoneId.of(zone);
    } catch (DateTimeException unknown) {
      throw new IllegalArgumentException(
          "--zone: '" + zone + "' is not a zone such as Europe/Rome, UTC or +02:00", unknown);
    }
  }

  private @Nullable Charset charset() {
    try {
      return encoding == null ? null : Charset.forName(encoding);
    } catch (IllegalArgumentException unknown) {
      throw new IllegalArgumentException(
          "--encoding: '" + encoding + "' is not an encoding such as windows-1252 or UTF-16LE",
          unknown);
    }
  }
}
