package io.fluxfit.read.labelled;

import io.fluxfit.format.InputException;
import io.fluxfit.read.labelled.LabelledLine.Pair;
import io.fluxfit.read.spi.Dialect;
import io.fluxfit.read.spi.ReadRequest;
import io.fluxfit.read.spi.Sniffer;
import io.fluxfit.read.text.Utf8;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Looks for lines that have the formula's names as labels. One alone may be a table's setting. */
final class LabelSearch implements Sniffer {
  /** So many rows are no settings, whatever follows. */
  private static final int SURE_ROWS = 20;

  /** So many readings under one label show the format even if the formula has other names. */
  private static final int SURE_READINGS = 8;

  private static final int SURE_TABLE_ROWS = 3;
  private static final int MOST_LABELS = 1000;

  private final ReadRequest request;
  private final byte[] bytes;
  private final boolean ended;
  private final LabelledLine line;
  private final Set<String> header = new LinkedHashSet<>();

  /** How often each label has had a reading in a line that is no row. */
  private final Map<String, Integer> elsewhere = new LinkedHashMap<>();

  private int mostElsewhere;
  private int rows;
  private int unlabelledRows;
  private boolean stamped;
  private boolean owns;
  private boolean suits;
  private int checkedLabels;

  LabelSearch(ReadRequest request, byte[] bytes, boolean ended) {
    this.request = request;
    this.bytes = bytes;
    this.ended = ended;
    line = new LabelledLine(request.names());
  }

  @Override
  public @Nullable Dialect look(int start, int end, int lineNumber) {
    owns = false;
    start = Utf8.skipBom(bytes, start, end);
    if (Utf8.isRemark(bytes, start, end) || !request.options().columns().isEmpty()) return null;
    line.cut(bytes, start, end);
    if (line.pairs.isEmpty() || line.followsFields) {
      if (!Utf8.isLetter(bytes[start]) && rows < 2) unlabelledRows++;
      return null;
    }
    List<String> labels = line.pairs.stream().map(Pair::label).toList();
    List<Pair> readings =
        line.pairs.stream().skip(line.stamped ? 1 : 0).filter(line::isReading).toList();
    owns = !readings.isEmpty() && request.anchors().stream().allMatch(name -> has(labels, name));
    if (owns) {
      header.addAll(labels);
      stamped = line.stamped;
      return ++rows == SURE_ROWS ? conclude() : null;
    }
    for (Pair pair : readings) {
      if (elsewhere.size() < MOST_LABELS)
        mostElsewhere = Math.max(mostElsewhere, elsewhere.merge(pair.label(), 1, Integer::sum));
    }
    return null;
  }

  private static boolean has(Iterable<String> labels, String name) {
    for (String label : labels) if (label.equalsIgnoreCase(name)) return true;
    return false;
  }

  @Override
  public boolean ownsLine() {
    return owns;
  }

  @Override
  public boolean mimicsHeaders() {
    return true;
  }

  @Override
  public boolean hasPassedRows() {
    boolean noTable = unlabelledRows < SURE_TABLE_ROWS;
    if (rows >= SURE_READINGS || (noTable && mostElsewhere >= SURE_READINGS)) return true;
    if (rows == 0 || (rows == 1 && !(ended && noTable))) return false;
    if (checkedLabels != header.size()) suits = request.isMetBy(List.copyOf(header));
    checkedLabels = header.size();
    return suits;
  }

  @Override
  public Dialect conclude() {
    List<String> apart = new ArrayList<>();
    elsewhere.forEach(
        (label, count) -> {
          if (count >= rows - 1 && !has(header, label)) apart.add(label);
        });
    List<String> all = new ArrayList<>(header);
    all.addAll(apart);
    if (all.isEmpty()) throw new InputException("no line has labelled values, as in x:1.0,y:3.2");
    if (rows == 0) request.check(all);
    for (String label : apart) {
      if (rows == 1 || !has(request.names(), label)) continue;
      // Which reading goes with which depends on where in its cycle the device was joined.
      throw new InputException(
          "%s stands on another line than the formula's other labels; have the device print each"
                  .formatted(Utf8.quote(label))
              + " row on one line, as in x:1.0,y:3.2");
    }
    return new LabelledDialect(request, List.copyOf(header), stamped);
  }
}
