package io.fluxfit.read;

import io.fluxfit.format.ReadOptions;
import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.Condition;
import io.fluxfit.formula.syntax.Header;
import io.fluxfit.read.cell.ColumnSlots;
import io.fluxfit.read.cell.WeightRule;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.ReadRequest;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which slot of a row's cells plays which part in a fit. A part that none plays is -1 or empty. */
public final class ColumnRoles {
  public final ColumnSlots names = ColumnSlots.chosen();
  final ReadOptions options;

  /** The slots of the columns that the formula reads, in reading order. */
  final int[] columns;

  /** The place in a batch of each of those columns, and the places that are left over. */
  final int[] places;

  final int[] unread;

  /** The name of each column of a batch. */
  final List<String> batchColumns;

  final int key;
  final @Nullable WeightRule weight;
  final int[] weightFields;
  final int sequence;
  final @Nullable Condition condition;
  final int[] where;

  /** The condition of a run, and the slots of its names. */
  final @Nullable Condition runCondition;

  final int[] runs;

  final int[] time;

  /** Whether a row that has no time was measured when it arrives. */
  final boolean timeIsOptional;

  /** Where the fit needs no time: the columns of one for events, and of one for fingerprints. */
  int[] stamp = {};

  int[] serial = {};

  /** The columns whose text goes along with each row. */
  final int[] kept;

  private final Header header;

  /**
   * Assigns the slots.
   *
   * @param known the source's columns as far as they are known, for their spelling
   * @param times the columns that hold the time, if it is needed
   */
  ColumnRoles(
      ReadRequest request,
      List<String> known,
      List<String> times,
      boolean timeIsOptional,
      List<String> kept) {
    Model declared = request.boundModel();
    Model model = declared.inReadingOrder();
    this.options = request.options();
    this.timeIsOptional = timeIsOptional;
    header = new Header(known);
    columns = slots(model.columns());
    places = Arrays.copyOf(declared.places(), columns.length);
    batchColumns = declared.columns();
    BitSet left = new BitSet();
    left.set(0, declared.columns().size());
    for (int place : places) left.clear(place);
    unread = left.stream().toArray();
    for (int column = model.inputs().size(); column < columns.length; column++)
      names.forgiveCase(names.name(columns[column]));
    key = slot(options.key());
    weight = WeightRule.from(options);
    weightFields = slots(weight == null ? List.of() : weight.fields());
    sequence = slot(options.sequence());
    condition = request.condition();
    where = slots(condition == null ? List.of() : condition.names());
    runCondition = options.runs() == null ? null : Condition.parse(options.runs());
    runs = slots(runCondition == null ? List.of() : runCondition.names());
    time = slots(times);
    this.kept = new int[kept.size()];
    for (int i = 0; i < kept.size(); i++) this.kept[i] = names.add(kept.get(i));
  }

  /** Gives each row a stamp and a serial from these columns. An unreadable one costs no row. */
  void stampBy(List<String> stamps, List<String> serials) {
    names.endFitted();
    stamp = slots(stamps);
    serial = slots(serials);
  }

  /** For posts and messages: the time is the named column, the row's own, or else the arrival. */
  public static ColumnRoles live(
      ReadRequest request, List<String> header, boolean needsTime, boolean mayHaveOwnTime) {
    List<String> times = request.timeColumns(header);
    boolean own = times.isEmpty() && mayHaveOwnTime;
    if (own) times = List.of(Dialect.OWN_TIME);
    ColumnRoles roles =
        new ColumnRoles(
            request,
            header,
            needsTime ? times : List.of(),
            own || (header.isEmpty() && request.options().partial()),
            List.of());
    if (!needsTime) roles.stampBy(times, List.of());
    return roles;
  }

  /**
   * The options that give stored rows their meaning, by name, in the form that a store compares.
   */
  public static Map<String, String> identity(ReadOptions options) {
    return Map.of(
        "key",
        canonical(options.key()),
        "weight",
        options.sigma() == null
            ? canonical(options.weight())
            : "sigma " + canonical(options.sigma()));
  }

  private static String canonical(@Nullable String name) {
    return name == null ? "none" : "'" + name.strip().toLowerCase(Locale.ROOT) + "'";
  }

  private int[] slots(List<String> wanted) {
    int[] slots = new int[wanted.size()];
    for (int i = 0; i < slots.length; i++) slots[i] = slot(wanted.get(i));
    return slots;
  }

  private int slot(@Nullable String name) {
    return name == null ? -1 : names.add(header.findIgnoringCase(name).orElse(name));
  }

  /** For each slot, whether it may be read as a number or a time, not just as text. */
  boolean[] numeric() {
    boolean[] numeric = new boolean[names.size()];
    for (int[] slots : List.of(columns, where, runs, time, weightFields, new int[] {sequence})) {
      for (int slot : slots) if (slot >= 0) numeric[slot] = true;
    }
    return numeric;
  }
}
