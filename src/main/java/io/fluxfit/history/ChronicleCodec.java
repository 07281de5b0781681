package io.fluxfit.history;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.fluxfit.fit.Status;
import io.fluxfit.state.schema.ChronicleRecord;
import io.fluxfit.state.schema.Doubles;
import io.fluxfit.state.schema.MarkRecord;
import io.fluxfit.state.schema.MomentRecord;
import io.fluxfit.state.schema.StretchRecord;
import java.util.ArrayList;
import java.util.List;

/** Moments and marks as records, and back. A damaged one is an {@link IllegalArgumentException}. */
final class ChronicleCodec {
  private static final String DAMAGED = "the saved state is damaged: its history cannot be read";

  private ChronicleCodec() {}

  static ChronicleRecord.Builder write(
      List<FitMoment> moments, List<Mark> marks, ResidualStretch open) {
    ChronicleRecord.Builder saved = ChronicleRecord.newBuilder().setOpen(write(open));
    for (FitMoment moment : moments) {
      saved.addMoments(
          MomentRecord.newBuilder()
              .setRow(moment.row)
              .setSeconds(moment.seconds)
              .setRestarts(moment.restarts)
              .setStatus(moment.status.ordinal())
              .setCount(moment.count)
              .setEstimates(Doubles.of(moment.estimates))
              .setStretch(write(moment.stretch)));
    }
    for (Mark mark : marks) {
      saved.addMarks(
          MarkRecord.newBuilder()
              .setCause(mark.cause().ordinal())
              .setRow(mark.row())
              .setSeconds(mark.seconds())
              .setValue(mark.value()));
    }
    return saved;
  }

  private static StretchRecord.Builder write(ResidualStretch stretch) {
    return StretchRecord.newBuilder()
        .setRows(stretch.rows())
        .setJudged(stretch.judged())
        .setMean(stretch.mean())
        .setSquares(stretch.squares())
        .setAnomalies(stretch.anomalies());
  }

  static ChronicleRecord parse(ByteString bytes) {
    try {
      return ChronicleRecord.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException(DAMAGED, e);
    }
  }

  static List<FitMoment> moments(ChronicleRecord saved, int parameters) {
    List<FitMoment> moments = new ArrayList<>();
    for (MomentRecord moment : saved.getMomentsList()) {
      moments.add(
          new FitMoment(
              moment.getRow(),
              moment.getSeconds(),
              moment.getRestarts(),
              at(Status.values(), moment.getStatus()),
              moment.getCount(),
              Doubles.read(moment.getEstimates(), 2 * parameters),
              stretch(moment.getStretch())));
    }
    return moments;
  }

  static List<Mark> marks(ChronicleRecord saved) {
    List<Mark> marks = new ArrayList<>();
    for (MarkRecord mark : saved.getMarksList()) {
      Mark.Cause cause = at(Mark.Cause.values(), mark.getCause());
      marks.add(new Mark(cause, mark.getRow(), mark.getSeconds(), mark.getValue()));
    }
    return marks;
  }

  static ResidualStretch stretch(StretchRecord saved) {
    return new ResidualStretch(
        saved.getRows(),
        saved.getJudged(),
        saved.getMean(),
        saved.getSquares(),
        saved.getAnomalies());
  }

  private static <T> T at(T[] values, int position) {
    if (position < 0 || position >= values.length) throw new IllegalArgumentException(DAMAGED);
    return values[position];
  }
}
