package io.fluxfit.cli.options;

import io.fluxfit.fit.Errors;
import io.fluxfit.fit.Event;
import io.fluxfit.fit.Loss;
import io.fluxfit.fit.Range;
import io.fluxfit.fit.Span;
import io.fluxfit.format.ReadOptions;
import io.fluxfit.optimizer.Schedule;
import io.fluxfit.write.RowWriter;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options, and refuses them in the user's words. */
public final class OptionValues {
  /** The one span that may be {@code auto}. */
  static final ITypeConverter<Span> HALF_LIFE =
      converter(text -> text.strip().equalsIgnoreCase("auto") ? Span.AUTO : Span.parse(text));

  private OptionValues() {}

  /** Teaches a parser the types that options have. */
  static CommandLine register(CommandLine parser) {
    register(parser, Span.class, Span::parse);
    register(parser, Loss.class, Loss::parse);
    register(parser, Schedule.class, Schedule::parse);
    register(parser, Duration.class, OptionValues::duration);
    Errors[] errors = {Errors.AUTO, Errors.CLASSICAL, Errors.ROBUST};
    register(parser, Errors.class, text -> choice(errors, text));
    registerChoice(parser, Event.Type.class);
    registerChoice(parser, OutputStyle.class);
    registerChoice(parser, FittingOptions.OnChange.class);
    registerChoice(parser, ReadOptions.Decimal.class);
    registerChoice(parser, RowWriter.Syntax.class);
    return parser;
  }

  private static <T> void register(CommandLine parser, Class<T> type, Function<String, T> reader) {
    parser.registerConverter(type, converter(reader));
  }

  private static <T> ITypeConverter<T> converter(Function<String, T> reader) {
    // No lambda: see CdsTrainingRun.
    return new ITypeConverter<>() {
      @Override
      public T convert(String text) {
        try {
          return reader.apply(text);
        } catch (IllegalArgumentException wrong) {
          throw new TypeConversionException(wrong.getMessage());
        }
      }
    };
  }

  private static <E extends Enum<E>> void registerChoice(CommandLine parser, Class<E> type) {
    register(parser, type, text -> choice(type.getEnumConstants(), text));
  }

  private static <E extends Enum<E>> E choice(E[] choices, String text) {
    for (E choice : choices) if (choice.name().equalsIgnoreCase(text.strip())) return choice;
    String all = Arrays.toString(choices).toLowerCase(Locale.ROOT);
    throw new IllegalArgumentException(
        "'" + text + "' is not one of " + all.substring(1, all.length() - 1));
  }

  static Duration duration(String text) {
    Span span = Span.parse(text);
    if (span.timed()) return Duration.ofNanos(Math.round(span.length() * 1e9));
    throw new IllegalArgumentException("'" + text + "' needs a unit, as in 90s, 10m, 1h or 7d");
  }

  public static double number(String option, String text) {
    try {
      return Double.parseDouble(text);
    } catch (NumberFormatException wrong) {
      throw new IllegalArgumentException(option + ": '" + text + "' is not a number", wrong);
    }
  }

  /** Reads {@code LOW..HIGH}, of which either may be left off. */
  public static Range range(String option, String text) {
    int dots = text.indexOf("..");
    if (dots < 0) {
      throw new IllegalArgumentException(
          option + ": '" + text + "' is not a range such as 0..1, 0.. or ..1");
    }
    String low = text.substring(0, dots);
    String high = text.substring(dots + 2);
    return new Range(
        low.isBlank() ? Double.NEGATIVE_INFINITY : number(option, low),
        high.isBlank() ? Double.POSITIVE_INFINITY : number(option, high));
  }
}
