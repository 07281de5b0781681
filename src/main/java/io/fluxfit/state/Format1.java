package io.fluxfit.state;

import com.google.protobuf.ByteString;
import io.fluxfit.fit.Setting;
import io.fluxfit.fit.Settings;
import io.fluxfit.memory.Linearizer;
import io.fluxfit.memory.Problem;
import io.fluxfit.optimizer.Optimizer;
import io.fluxfit.state.schema.ArchiveRecord;
import io.fluxfit.state.schema.BatchRecord;
import io.fluxfit.state.schema.CenteredQrRecord;
import io.fluxfit.state.schema.ClockGuardRecord;
import io.fluxfit.state.schema.CusumRecord;
import io.fluxfit.state.schema.DetectorRecord;
import io.fluxfit.state.schema.FitRecord;
import io.fluxfit.state.schema.HeartbeatRecord;
import io.fluxfit.state.schema.IntakeRecord;
import io.fluxfit.state.schema.KeptRowsRecord;
import io.fluxfit.state.schema.LearnerRecord;
import io.fluxfit.state.schema.LossSumsRecord;
import io.fluxfit.state.schema.MemoryRecord;
import io.fluxfit.state.schema.MinibatchRecord;
import io.fluxfit.state.schema.PassesRecord;
import io.fluxfit.state.schema.PointRecord;
import io.fluxfit.state.schema.ResolutionRecord;
import io.fluxfit.state.schema.RowsRecord;
import io.fluxfit.state.schema.RuleRecord;
import io.fluxfit.state.schema.SampleRecord;
import io.fluxfit.state.schema.SearchesRecord;
import io.fluxfit.state.schema.SequencesRecord;
import io.fluxfit.state.schema.SkipCountRecord;
import io.fluxfit.state.schema.SummaryRecord;
import io.fluxfit.state.schema.TotalsRecord;
import io.fluxfit.state.schema.WindupRecord;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The migration from state format 1, and the only code that knows it.
 *
 * <p>Format 1 has no tags: it is a fixed sequence of little-endian doubles and of whole numbers in
 * seven bits to a byte, whose lengths follow from the settings. So the order of the calls below is
 * the format.
 */
final class Format1 {
  private static final List<String> STATUSES =
      List.of("warming_up", "converging", "converged", "undetermined", "diverged", "stale");
  private static final List<String> SKIPS =
      List.of(
          "missing",
          "malformed",
          "filtered",
          "domain",
          "weight",
          "late",
          "future",
          "key_limit",
          "repeated",
          "retained",
          "unpaired");

  private final ByteBuffer in;

  private Format1(byte[] bytes) {
    in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  static FitRecord fit(byte[] bytes, Settings settings, Linearizer linearizer) {
    // Whether a rule's searches were stored depends on options that may have changed since.
    try {
      return read(bytes, reader -> reader.new FitReader(settings, linearizer, true).fit());
    } catch (IllegalArgumentException withSearches) {
      return read(bytes, reader -> reader.new FitReader(settings, linearizer, false).fit());
    }
  }

  static TotalsRecord totals(byte[] bytes) {
    return read(bytes, Format1::totals);
  }

  static BatchRecord batch(byte[] bytes, int columns) {
    return read(bytes, reader -> reader.batch(columns));
  }

  private static <T> T read(byte[] bytes, Function<Format1, T> fields) {
    Format1 reader = new Format1(bytes);
    try {
      T read = fields.apply(reader);
      if (!reader.in.hasRemaining()) return read;
    } catch (BufferUnderflowException | IndexOutOfBoundsException | ArithmeticException e) {
      throw new IllegalArgumentException("the saved state is cut short or damaged", e);
    }
    throw new IllegalArgumentException("the saved state is longer than these settings explain");
  }

  private TotalsRecord totals() {
    skipFormat();
    return TotalsRecord.newBuilder()
        .setRows(whole())
        .setObservations(whole())
        .addAllSkipped(skipCounts())
        .build();
  }

  private BatchRecord batch(int columns) {
    int size = count();
    BatchRecord.Builder batch =
        BatchRecord.newBuilder()
            .setSize(size)
            .setArrivalMillis(whole())
            .setColumns(doubles(Math.multiplyExact(size, columns)))
            .setTimes(optionalDoubles(size))
            .setWeights(optionalDoubles(size));
    if (flag()) batch.setSequences(doubles(size)).setJoined(flag());
    if (flag()) batch.setSkips(bytes(size));
    if (flag()) for (int row = 0; row < size; row++) batch.addKeys(bytes(count()).toStringUtf8());
    return batch.build();
  }

  private List<SkipCountRecord> skipCounts() {
    List<SkipCountRecord> counts = new ArrayList<>();
    if (!flag()) return counts;
    List<Long> byPosition = wholes();
    for (int i = 0; i < byPosition.size(); i++)
      counts.add(
          SkipCountRecord.newBuilder().setReason(SKIPS.get(i)).setCount(byPosition.get(i)).build());
    return counts;
  }

  /** The parts of one key's fit. */
  private final class FitReader {
    private final Settings settings;
    private final Problem problem;
    private final int parameters;
    private final boolean observed;
    private final boolean rulesSearch;

    FitReader(Settings settings, Linearizer linearizer, boolean rulesSearch) {
      this.settings = settings;
      problem = linearizer.problem;
      parameters = problem.parameters;
      observed = !linearizer.hasPlainTarget();
      this.rulesSearch = rulesSearch && !problem.model.isLinear();
    }

    FitRecord fit() {
      skipFormat();
      FitRecord.Builder fit = FitRecord.newBuilder().setIntake(intake());
      for (String optimizer : settings.optimizers())
        fit.addLearners(learner(settings.rule(optimizer)));
      fit.setHeartbeat(
          HeartbeatRecord.newBuilder().setLastMillis(whole()).setUsualGapMillis(real()));
      fit.setSample(SampleRecord.newBuilder().setRows(rows()).setStride(whole()).setWait(whole()));
      if (flag()) fit.setDetector(detector());
      return fit.setObservations(whole())
          .setAnomalies(whole())
          .setChanges(whole())
          .setRowsSinceDescent(count())
          .build();
    }

    private IntakeRecord.Builder intake() {
      IntakeRecord.Builder intake = IntakeRecord.newBuilder();
      if (problem.forgetting.timed()) intake.setClockGuard(clockGuard());
      if (flag()) intake.setSequences(sequences());
      return intake.addAllSkipped(skipCounts()).setNextRow(whole()).setFirstTime(real());
    }

    private ClockGuardRecord.Builder clockGuard() {
      ClockGuardRecord.Builder guard = ClockGuardRecord.newBuilder().addAllParked(parked());
      // Copies of the first rows, which the memory has too.
      parked();
      return guard
          .setClock(real())
          .setLastGap(real())
          .setGapBefore(real())
          .setPassed(whole())
          .setStreak(count());
    }

    private List<ClockGuardRecord.Parked> parked() {
      List<ClockGuardRecord.Parked> parked = new ArrayList<>();
      for (int left = count(); left > 0; left--)
        parked.add(ClockGuardRecord.Parked.newBuilder().setNumber(whole()).setRow(rows()).build());
      return parked;
    }

    private SequencesRecord.Builder sequences() {
      SequencesRecord.Builder sequences =
          SequencesRecord.newBuilder()
              .setRuns(doubles(count()))
              .setFirstNumber(real())
              .setFirstFingerprint(whole());
      // The number of landmarks stands twice.
      count();
      return sequences.addAllLandmarks(wholes()).addAllRecent(wholes()).setNextRecent(count());
    }

    private LearnerRecord.Builder learner(@Nullable Optimizer rule) {
      LearnerRecord.Builder learner =
          LearnerRecord.newBuilder()
              .setParameters(doubles(parameters))
              .setStatus(STATUSES.get(count()))
              .setLoss(real())
              .setLossExcess(real())
              .setGradientNorm(real())
              .setSteps(whole())
              .setConvergedSince(whole());
      if (rule == null) return auto(learner);
      return settings.get(Setting.MINIBATCH) > 0
          ? minibatch(learner, rule)
          : descent(learner, rule);
    }

    private LearnerRecord.Builder auto(LearnerRecord.Builder learner) {
      learner.setMemory(memory());
      // A curved loss was not always the one at the parameters, so it is worked out again.
      learner.setCurrent(flag() && !problem.curved);
      if (problem.curved) {
        learner.setSearches(searches());
        // A radius that no pass need have confirmed.
        real();
        learner.setPasses(
            PassesRecord.newBuilder().setAnchoredAt(whole()).setDebt(whole()).setSettled(flag()));
      }
      return problem.forgetting.fades() ? learner.setSolveBy(real()) : learner;
    }

    private LearnerRecord.Builder descent(LearnerRecord.Builder learner, Optimizer rule) {
      learner
          .setMemory(memory())
          .setPasses(PassesRecord.newBuilder().setAnchoredAt(whole()).setScaledAt(whole()))
          .setRule(rule(rule).setOrigin(doubles(parameters)).setFirstLoss(real()));
      return rulesSearch ? learner.setSearches(searches()) : learner;
    }

    private LearnerRecord.Builder minibatch(LearnerRecord.Builder learner, Optimizer rule) {
      MinibatchRecord.Builder minibatch = MinibatchRecord.newBuilder();
      if (!flag()) minibatch.setWaiting(rows());
      int features = problem.layout.width() - 1;
      minibatch
          .setMeans(doubles(features))
          .setVariances(doubles(features))
          .setTotalWeight(real())
          .setBatches(whole())
          .setLargestSquare(real());
      learner.setRule(rule(rule));
      return learner.setMinibatch(
          minibatch.setCount(whole()).setStarted(flag()).setOrdinaryLoss(real()).setRmse(real()));
    }

    private RuleRecord.Builder rule(Optimizer rule) {
      RuleRecord.Builder state = RuleRecord.newBuilder();
      for (int i = 0; i < rule.memories(); i++) state.addMemories(doubles(parameters));
      return state.setUnit(real()).setMultiplier(real()).setCount(whole()).setRises(count());
    }

    private SearchesRecord.Builder searches() {
      return SearchesRecord.newBuilder()
          .setSearchedAt(whole())
          .setVariance(real())
          .setAlarms(count())
          .setStarts(count())
          .setAgreed(count());
    }

    private MemoryRecord.Builder memory() {
      MemoryRecord.Builder memory = MemoryRecord.newBuilder().setSeen(whole()).setClock(real());
      if (problem.curved) {
        boolean anchored = flag();
        PointRecord.Builder anchor = point();
        if (anchored) memory.setAnchor(anchor);
      }
      boolean windowed = problem.forgetting.windowed();
      if (problem.curved || windowed) memory.setKept(kept());
      if (problem.forgetting.fades()) memory.setWindup(windup());
      return windowed ? memory : memory.setSummary(summary());
    }

    private PointRecord.Builder point() {
      return PointRecord.newBuilder().setParameters(doubles(parameters)).setScale(real());
    }

    private KeptRowsRecord.Builder kept() {
      KeptRowsRecord.Builder kept =
          KeptRowsRecord.newBuilder().setArchive(archive()).setGone(count());
      // The number of rows, which follows from the blocks.
      count();
      kept.setClock(real());
      for (int left = count(); left > 0; left--)
        kept.addBlocks(
            KeptRowsRecord.Block.newBuilder().setRows(rows()).setLatest(real()).setSealed(flag()));
      return kept;
    }

    private ArchiveRecord.Builder archive() {
      int pieces = count();
      ArchiveRecord.Builder archive =
          ArchiveRecord.newBuilder().setStride(whole()).setRebuiltFrom(whole());
      for (int i = 0; i < pieces; i++)
        archive.addPieces(
            ArchiveRecord.Piece.newBuilder()
                .setLatest(real())
                .setSummary(summary())
                .setAnchor(point())
                .setSample(rows()));
      return archive;
    }

    private WindupRecord.Builder windup() {
      int inputs = problem.inputs.length;
      return WindupRecord.newBuilder()
          .setPrevious(doubles(inputs))
          .setUsualChange(doubles(inputs))
          .addAllChanges(wholes())
          .setChangedAt(doubles(inputs))
          .setExcitedPivots(doubles(parameters));
    }

    private SummaryRecord.Builder summary() {
      SummaryRecord.Builder summary =
          SummaryRecord.newBuilder().setSystem(centeredQr(problem.layout.width()));
      if (observed) summary.setObserved(centeredQr(1));
      if (!problem.loss.isSquared())
        summary.setSums(
            LossSumsRecord.newBuilder()
                .setValue(real())
                .setSmooth(real())
                .setSquares(real())
                .setScoreSquares(real())
                .setWeight(real())
                .setCurvature(real()));
      return summary
          .setExtremes(doubles(2 * problem.inputs.length))
          .setCount(whole())
          .setMass(real())
          .setMassSquares(real())
          .setClock(real());
    }

    private CenteredQrRecord.Builder centeredQr(int width) {
      return CenteredQrRecord.newBuilder()
          .setFactor(triangle(width))
          .setMeans(doubles(2 * width))
          .setWeight(real());
    }

    private ByteString triangle(int width) {
      return doubles(width * (width + 1) / 2);
    }

    private RowsRecord.Builder rows() {
      int size = count();
      RowsRecord.Builder rows = RowsRecord.newBuilder().setSize(size);
      for (int v = 0; v < problem.variables; v++) rows.addColumns(doubles(size));
      return rows.setWeights(optionalDoubles(size)).setClocks(optionalDoubles(size));
    }

    private DetectorRecord.Builder detector() {
      DetectorRecord.Builder detector =
          DetectorRecord.newBuilder()
              .setCusum(cusum())
              .setResolution(
                  ResolutionRecord.newBuilder()
                      .setPrevious(real())
                      .setStep(real())
                      .setSticks(flag()))
              .setReference(doubles(parameters))
              .setSettled(doubles(parameters))
              .setInformation(triangle(parameters + 1));
      if (flag()) detector.setOwn(learner(null));
      return detector.setReady(flag()).setYoung(flag()).setRemaining(count());
    }

    private CusumRecord.Builder cusum() {
      return CusumRecord.newBuilder()
          .setCount(whole())
          .setVariance(real())
          .setLagProduct(real())
          .setPrevious(real())
          .setRise(real())
          .setFall(real())
          .setScatter(real())
          .setDeviation(real())
          .setCorrelation(real())
          .setThreshold(real())
          .setSinceAdopted(count());
    }
  }

  private void skipFormat() {
    whole();
  }

  private long whole() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = in.get();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) return value;
    }
  }

  private List<Long> wholes() {
    List<Long> values = new ArrayList<>();
    for (int left = count(); left > 0; left--) values.add(whole());
    return values;
  }

  private int count() {
    return Math.toIntExact(whole());
  }

  private boolean flag() {
    return whole() != 0;
  }

  private double real() {
    return in.getDouble();
  }

  private ByteString doubles(int count) {
    return bytes(Math.multiplyExact(count, Double.BYTES));
  }

  private ByteString optionalDoubles(int count) {
    return flag() ? doubles(count) : ByteString.EMPTY;
  }

  private ByteString bytes(int count) {
    return ByteString.copyFrom(in, count);
  }
}
