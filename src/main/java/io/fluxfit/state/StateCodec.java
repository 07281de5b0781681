package io.fluxfit.state;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.fluxfit.fit.Settings;
import io.fluxfit.memory.Layout;
import io.fluxfit.memory.Linearizer;
import io.fluxfit.state.schema.FitRecord;
import io.fluxfit.state.schema.SettingRecord;
import io.fluxfit.state.schema.ShapeRecord;
import io.fluxfit.state.schema.TotalsRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/**
 * Turns records into stored values and back. A value is one byte, its format, and then the record.
 * Every read throws an {@link IllegalArgumentException} at bytes that are not what they should be.
 */
public final class StateCodec {
  /** The format that is written. */
  public static final byte FORMAT = 2;

  private final Settings settings;
  private final Linearizer linearizer;
  private final Identity identity;
  private final ShapeRecord shape;

  public StateCodec(Settings settings, Linearizer linearizer) {
    this.settings = settings;
    this.linearizer = linearizer;
    identity = new Identity(settings, Map.of());
    Layout layout = linearizer.problem.layout;
    ShapeRecord.Builder named = ShapeRecord.newBuilder();
    identity
        .withoutDefaults()
        .forEach(
            (name, value) ->
                named.addSettings(SettingRecord.newBuilder().setName(name).setValue(value)));
    shape =
        named
            .addAllUnknowns(Arrays.stream(layout.order).boxed().toList())
            .setIntercept(layout.lead == 1)
            .build();
  }

  public byte[] write(FitRecord.Builder fit) {
    return write(fit.setShape(shape).build());
  }

  public static byte[] write(MessageLite record) {
    byte[] bytes = new byte[1 + record.getSerializedSize()];
    bytes[0] = FORMAT;
    try {
      record.writeTo(CodedOutputStream.newInstance(bytes, 1, bytes.length - 1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes;
  }

  public FitRecord readFit(byte[] bytes) {
    if (isFormat1(bytes)) return Format1.fit(bytes, settings, linearizer);
    FitRecord fit = parse(FitRecord.parser(), bytes);
    if (fit.getShape().equals(shape)) return fit;
    return new HalfLifeChange(requireCompatible(fit.getShape()), settings).apply(fit);
  }

  /** Returns the settings that it names. */
  private Map<String, String> requireCompatible(ShapeRecord saved) {
    Map<String, String> given = new TreeMap<>();
    for (SettingRecord setting : saved.getSettingsList())
      given.put(setting.getName(), setting.getValue());
    String difference = identity.differenceFrom(given);
    if (difference != null)
      throw new IllegalArgumentException(
          "the saved state is of another fit, made for " + difference);
    for (String name : given.keySet()) {
      if (!identity.values().containsKey(name))
        throw new IllegalArgumentException(
            "the saved state depends on the setting '" + name + "', which this release lacks");
    }
    if (!saved.getUnknownsList().equals(shape.getUnknownsList())
        || saved.getIntercept() != shape.getIntercept())
      throw new IllegalArgumentException(
          "the saved state orders the parameters in a way that this release cannot read");
    return given;
  }

  public static TotalsRecord readTotals(byte[] bytes) {
    return isFormat1(bytes) ? Format1.totals(bytes) : parse(TotalsRecord.parser(), bytes);
  }

  /** Whether this value is of the earlier format; one of no known format is refused. */
  static boolean isFormat1(byte[] bytes) {
    return readable(bytes.length == 0 ? 0 : bytes[0]) == 1;
  }

  /** Returns a stored format's number, or refuses it. */
  public static int readable(int format) {
    if (format >= 1 && format <= FORMAT) return format;
    throw new IllegalArgumentException(
        "the saved state has format " + format + "; this release reads up to " + FORMAT);
  }

  static <T> T parse(Parser<T> parser, byte[] bytes) {
    try {
      return parser.parseFrom(bytes, 1, bytes.length - 1);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException("the saved state is cut short or damaged", e);
    }
  }
}
