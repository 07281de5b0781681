package io.fluxfit.rows;

import com.google.protobuf.ByteString;
import io.fluxfit.read.cell.PartRule;
import io.fluxfit.state.schema.Doubles;
import io.fluxfit.state.schema.HeldRecord;
import io.fluxfit.state.schema.LatestRecord;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The latest value of each quantity, with its time, for a join. */
final class LatestValues extends HeldReadings {
  // Flags, which are stored.
  /** It stands for a reading that has not yet been paired, predicted or counted. */
  private static final byte UNCOUNTED = 1;

  /** No target has taken it. */
  private static final byte UNTAKEN = 2;

  /** Its age is unknown, so it serves only each key's next target. */
  private static final byte UNDATED = 4;

  /** It is of unknown age and had served some key when it was saved. */
  private static final byte SPENT = 8;

  private record Service(int quantity, String key) {}

  private double[] values = {};
  private double[] times = {};
  private byte[] flags = {};
  private @Nullable Set<Service> served;

  /** Whether it could not be paired with a target for all keys, and has been silent since. */
  boolean dormant;

  /** How many inputs were replaced, untaken, since the latest target. */
  int passedOver;

  LatestValues(@Nullable String key) {
    super(key);
  }

  /** Makes room for the quantities of this part. */
  void suit(Part part) {
    if (values.length == part.values.length) return;
    values = resized(values, part.values.length, part.firstOperand(), Double.NaN);
    times = Arrays.copyOf(times, values.length);
    flags = Arrays.copyOf(flags, values.length);
  }

  boolean has(int quantity) {
    return quantity < values.length && PartRule.isGiven(values[quantity]);
  }

  boolean isEmpty() {
    for (double value : values) if (PartRule.isGiven(value)) return false;
    return true;
  }

  /** Holds one quantity of a part, and returns whether that replaces an uncounted reading. */
  boolean hold(Part part, int quantity) {
    boolean uncounted = (flags[quantity] & UNCOUNTED) != 0;
    if (quantity < part.columns && (flags[quantity] & UNTAKEN) != 0) passedOver++;
    values[quantity] = part.values[quantity];
    times[quantity] = part.time;
    flags[quantity] = (byte) (UNTAKEN | (part.undated ? UNDATED : 0));
    if (served != null) served.removeIf(service -> service.quantity == quantity);
    dormant = false;
    return uncounted;
  }

  void markUncounted(int quantity) {
    flags[quantity] |= UNCOUNTED;
  }

  /** Whether the value is of unknown age, and has served this key already. */
  boolean isSpent(int quantity, String taker) {
    return has(quantity)
        && ((flags[quantity] & SPENT) != 0
            || (served != null && served.contains(new Service(quantity, taker))));
  }

  /** The value if it is no further than {@code age} from the part, and else NaN. */
  double near(int quantity, Part part, double age) {
    if (!has(quantity)) return Double.NaN;
    // Within a backlog, the time between two arrivals tells only how fast it is read.
    boolean unknown = part.undated && (flags[quantity] & UNDATED) != 0;
    return unknown || Math.abs(part.time - times[quantity]) <= age ? values[quantity] : Double.NaN;
  }

  /** Notes that the value is in a row of this key. */
  void serve(int quantity, String taker) {
    flags[quantity] &= ~(UNCOUNTED | UNTAKEN);
    if ((flags[quantity] & UNDATED) == 0) return;
    if (served == null) served = new HashSet<>();
    served.add(new Service(quantity, taker));
  }

  /** How many readings are uncounted. From now on none is. */
  int takeUncounted() {
    int count = 0;
    for (int quantity = 0; quantity < flags.length; quantity++) {
      count += flags[quantity] & UNCOUNTED;
      flags[quantity] &= ~UNCOUNTED;
    }
    return count;
  }

  @Override
  public long bytes() {
    return 100 + 17L * values.length + (served == null ? 0 : 100 + 64L * served.size());
  }

  @Override
  void write(HeldRecord.Builder saved) {
    byte[] stored = flags.clone();
    if (served != null) for (Service service : served) stored[service.quantity] |= SPENT;
    saved
        .setQuantities(values.length)
        .setLatest(
            LatestRecord.newBuilder()
                .setValues(Doubles.of(values))
                .setTimes(Doubles.of(times))
                .setFlags(ByteString.copyFrom(stored))
                .setDormant(dormant));
  }

  @Override
  void read(HeldRecord saved) {
    if (!saved.hasLatest()) return;
    LatestRecord latest = saved.getLatest();
    values = Doubles.read(latest.getValues(), saved.getQuantities());
    times = Doubles.read(latest.getTimes(), values.length);
    flags = Arrays.copyOf(latest.getFlags().toByteArray(), values.length);
    dormant = latest.getDormant();
  }
}
