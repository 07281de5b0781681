package io.fluxfit;

import io.fluxfit.fit.Observation;
import io.fluxfit.formula.Model;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;

/**
 * Makes a fit's observations from your own type, by name. {@link Fitter#mapper} makes one.
 *
 * <pre>{@code
 * record Reading(String sensor, Instant time, double raw, Double reference) {}
 *
 * readings.map(fitter.mapper(Reading.class).key(Reading::sensor).time(Reading::time))
 * }</pre>
 *
 * <p>A record's component gives the column of the same name, whatever the case of its letters. It
 * may be any kind of number, or a boolean for 0 and 1. Null is a missing value. Other columns, and
 * all those of a class that is no record, need {@link #column}.
 *
 * <p>It is immutable: each method gives a new mapper, and threads can share one.
 *
 * @param <T> your type
 */
public final class ObservationMapper<T> implements Function<T, Observation> {
  private final Class<T> type;
  private final List<String> names;
  private final List<ToDoubleFunction<? super T>> columns;

  /** Adds the key, the time and the weight. */
  private final BiFunction<T, Observation, Observation> details;

  ObservationMapper(Class<T> type, Model model) {
    this.type = type;
    names = model.columns();
    columns = names.stream().<ToDoubleFunction<? super T>>map(this::component).toList();
    details = (item, row) -> row;
  }

  private ObservationMapper(
      ObservationMapper<T> base,
      List<ToDoubleFunction<? super T>> columns,
      BiFunction<T, Observation, Observation> details) {
    type = base.type;
    names = base.names;
    this.columns = columns;
    this.details = details;
  }

  /**
   * The same, with this column read by a function. Null is a missing value.
   *
   * @throws IllegalArgumentException if the fit has no such column
   */
  public ObservationMapper<T> column(
      String name, Function<? super T, ? extends @Nullable Number> value) {
    int place = find(names, name);
    if (place < 0)
      throw new IllegalArgumentException("the fit has no column " + name + "; it has " + names);
    List<ToDoubleFunction<? super T>> changed = new ArrayList<>(columns);
    changed.set(place, item -> number(value.apply(item)));
    return new ObservationMapper<>(this, changed, details);
  }

  /**
   * The same, with a fit for the text of each key. A row whose key is null is counted as missing.
   */
  public ObservationMapper<T> key(Function<? super T, ?> key) {
    return with((item, row) -> row.withKey(Objects.toString(key.apply(item), "")));
  }

  /** The same, with the time of each reading. Where that is null, its time is when it arrives. */
  public ObservationMapper<T> time(Function<? super T, ? extends @Nullable Instant> time) {
    return with(
        (item, row) -> {
          Instant measured = time.apply(item);
          return measured == null ? row : row.at(measured);
        });
  }

  /** The same, with the weight of each reading, as one over its variance. */
  public ObservationMapper<T> weight(Function<? super T, ? extends @Nullable Number> weight) {
    return with((item, row) -> row.withWeight(number(weight.apply(item))));
  }

  private ObservationMapper<T> with(BiFunction<T, Observation, Observation> detail) {
    return new ObservationMapper<>(
        this, columns, (item, row) -> detail.apply(item, details.apply(item, row)));
  }

  /**
   * The item as a row.
   *
   * @throws IllegalArgumentException if a column has neither a component nor a function
   */
  @Override
  public Observation apply(T item) {
    double[] values = new double[columns.size()];
    for (int i = 0; i < values.length; i++) values[i] = columns.get(i).applyAsDouble(item);
    return details.apply(item, Observation.of(values));
  }

  /** What is wrong is said only on use, since a function may yet take the column. */
  private ToDoubleFunction<T> component(String name) {
    RecordComponent[] components =
        type.isRecord() ? type.getRecordComponents() : new RecordComponent[0];
    int place = find(Arrays.stream(components).map(RecordComponent::getName).toList(), name);
    // Where the fit has both t and T, a component t is only the first.
    if (place < 0 || find(names, components[place].getName()) != names.indexOf(name))
      return refuse(name, "has no record component of that name");
    Method accessor = components[place].getAccessor();
    Class<?> boxed = MethodType.methodType(accessor.getReturnType()).wrap().returnType();
    if (!Number.class.isAssignableFrom(boxed) && boxed != Boolean.class)
      return refuse(name, "has it as " + boxed.getSimpleName() + ", not as a number");
    if (!accessor.trySetAccessible()) return refuse(name, "is not open to the module io.fluxfit");
    return item -> number(call(accessor, item));
  }

  private ToDoubleFunction<T> refuse(String name, String fault) {
    return item -> {
      throw new IllegalArgumentException(
          "the fit needs %s, but %s %s; give the mapper column(\"%1$s\", function)"
              .formatted(name, type.getSimpleName(), fault));
    };
  }

  /** The place of this very name, or else of the only one that differs from it in case, or -1. */
  private static int find(List<String> among, String name) {
    if (among.contains(name)) return among.indexOf(name);
    int[] alike =
        IntStream.range(0, among.size()).filter(i -> among.get(i).equalsIgnoreCase(name)).toArray();
    return alike.length == 1 ? alike[0] : -1;
  }

  private static @Nullable Object call(Method accessor, Object record) {
    try {
      return accessor.invoke(record);
    } catch (InvocationTargetException e) {
      throw Exceptions.propagate(Objects.requireNonNull(e.getCause()));
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private static double number(@Nullable Object value) {
    if (value instanceof Boolean flag) return flag ? 1 : 0;
    return value == null ? Double.NaN : ((Number) value).doubleValue();
  }
}
