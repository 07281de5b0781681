package io.fluxfit.memory;

import io.fluxfit.state.schema.ArchiveRecord;
import io.fluxfit.state.schema.PointRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Rows past the limit on kept rows, as summaries at the parameters of their day. Under a window
 * they stay in separate pieces, and each piece leaves with its latest row.
 *
 * <p>For a curved loss such a summary holds only near those parameters, so an even sample of the
 * rows is kept too. If the minimum moves far away, the summaries are made again from the sample.
 */
public final class Archive {
  /** A piece leaves a window whole, so each holds only one part in so many of its length. */
  static final int WINDOW_PIECES = 32;

  private static final int MOST_SAMPLED = 200_000;

  /** The share of itself that a parameter may move by before it has wandered. */
  private static final double FARTHEST = 0.2;

  private static final class Piece {
    final Rows sample;
    Summary summary;
    LinearizationPoint anchor;

    /** Where its oldest rows were linearised. */
    final LinearizationPoint firstAnchor;

    double latest = Double.NEGATIVE_INFINITY;

    /**
     * The loss of its rows less what the sample makes of it, each row at the parameters of its day.
     * The noise is the same at any parameters, so this takes the luck out of the sample's loss.
     */
    double sampleBias;

    /** Null while its summary is all that there is of its rows, as always under a window. */
    @Nullable StreamBlocks blocks;

    Piece(Linearizer linearizer, LinearizationPoint anchor) {
      sample = new Rows(linearizer.problem.variables, 1);
      summary = linearizer.newSummary();
      this.anchor = anchor;
      firstAnchor = anchor;
    }

    /** These rows at a point, faded to its clock. */
    Summary summarise(Linearizer linearizer, Rows rows, LinearizationPoint at) {
      Summary part = KeptRows.of(linearizer.problem, rows).summarise(linearizer, at);
      part.advance(summary.clock);
      return part;
    }

    double sum(Linearizer linearizer, Rows rows) {
      return summarise(linearizer, rows, anchor).sum();
    }
  }

  private final List<Piece> pieces = new ArrayList<>(0);

  /** One row in so many is in the sample. */
  long stride = 1;

  /** The stride when the summaries were last made again; 0 if they never were. */
  long rebuiltFrom;

  public long rebuiltFrom() {
    return rebuiltFrom;
  }

  public long count() {
    long count = 0;
    for (int i = 0; i < pieces.size(); i++) count += pieces.get(i).summary.count;
    return count;
  }

  long bytes(Problem problem) {
    long bytes = 0;
    for (int i = 0; i < pieces.size(); i++) {
      Piece piece = pieces.get(i);
      bytes += problem.summaryBytes() + piece.sample.bytes();
      if (piece.blocks != null) bytes += piece.blocks.bytes();
    }
    return bytes;
  }

  /**
   * Prepares for rows that are to be linearised at this anchor, and returns how many of the first
   * {@code count} belong in one piece.
   */
  int begin(Linearizer linearizer, LinearizationPoint anchor, Rows rows, int count) {
    double span = linearizer.problem.forgetting.window() / WINDOW_PIECES;
    double stretch = Math.floor(rows.clock(0) / span);
    if (pieces.isEmpty() || stretch > Math.floor(pieces.get(pieces.size() - 1).latest / span))
      pieces.add(new Piece(linearizer, anchor));
    Piece piece = pieces.get(pieces.size() - 1);
    piece.summary = piece.summary.moved(piece.anchor.parameters, anchor.parameters);
    if (piece.blocks != null && !Arrays.equals(piece.anchor.parameters, anchor.parameters))
      piece.blocks.move(linearizer, piece.anchor.parameters, anchor.parameters);
    piece.anchor = anchor;
    int taken = 1;
    while (taken < count && Math.floor(rows.clock(taken) / span) <= stretch) taken++;
    return taken;
  }

  void add(Linearizer linearizer, Rows rows, double latest) {
    Piece piece = pieces.get(pieces.size() - 1);
    double before = piece.summary.clock;
    if (piece.blocks == null) piece.blocks = StreamBlocks.ifWanted(linearizer, piece.summary);
    if (piece.blocks == null) linearizer.fold(piece.summary, rows, piece.anchor);
    else piece.blocks.fold(linearizer, piece.summary, rows, piece.anchor);
    piece.latest = Math.max(piece.latest, latest);
    if (!linearizer.problem.curved) return;
    int sampled = piece.sample.size;
    // A full window's count stays the same, and its clock does not.
    long turn = linearizer.problem.forgetting.windowed() ? Double.doubleToLongBits(latest) : 1;
    SplittableRandom random = new SplittableRandom(count() * 31 + turn);
    for (int i = 0; i < rows.size; i++) {
      if (random.nextLong(stride) == 0) piece.sample.append(rows, i, i + 1);
    }
    piece.sampleBias =
        piece.sampleBias * linearizer.problem.forgetting.decay(piece.summary.clock - before)
            + linearizer.sum(rows, piece.anchor, piece.summary.clock)
            - stride * piece.sum(linearizer, piece.sample.slice(sampled, piece.sample.size));
  }

  /** Halves the sample until it is at most half the limit on kept rows. */
  void thin(Linearizer linearizer, int rowLimit) {
    SplittableRandom random = new SplittableRandom(count());
    while (pieces.stream().mapToInt(piece -> piece.sample.size).sum()
        > Math.min(MOST_SAMPLED, rowLimit / 2)) {
      stride *= 2;
      for (Piece piece : pieces) {
        Rows sample = piece.sample;
        piece.sampleBias += stride / 2.0 * piece.sum(linearizer, sample);
        int kept = 0;
        for (int i = 0; i < sample.size; i += 2) {
          int chosen = i + random.nextInt(2);
          if (chosen < sample.size) sample.copy(sample, chosen, kept++, 1);
        }
        sample.size = kept;
        sample.trim(kept);
        piece.sampleBias -= stride * piece.sum(linearizer, sample);
      }
    }
  }

  void addSampleTo(KeptRows rows) {
    for (Piece piece : pieces) rows.append(piece.sample, 0, piece.sample.size);
  }

  /** Makes the summaries again, from the sample. */
  public void rebuild(Linearizer linearizer, LinearizationPoint anchor) {
    rebuiltFrom = stride;
    for (Piece piece : pieces) {
      // With no row to make it from, the old summary is still the best there is.
      if (piece.sample.size == 0) continue;
      Summary sampled = piece.summarise(linearizer, piece.sample, anchor);
      double sum = stride * sampled.sum() + piece.sampleBias;
      piece.summary = sampled.standingFor(piece.summary, sum);
      piece.blocks = null;
      piece.anchor = anchor;
    }
  }

  /** How far the summaries' loss at this anchor is from what the sample says, at this moment. */
  double discrepancy(Linearizer linearizer, LinearizationPoint anchor, double now) {
    double gap = 0;
    for (Piece piece : pieces) {
      double sampled = stride * piece.summarise(linearizer, piece.sample, anchor).sum();
      double foreseen = piece.summary.moved(piece.anchor.parameters, anchor.parameters).sum();
      double fade = linearizer.problem.forgetting.decay(now - piece.summary.clock);
      gap += fade * (sampled + piece.sampleBias - foreseen);
    }
    return Math.abs(gap);
  }

  /**
   * The same for a sample whose own loss is too noisy to go by: the error of the oldest
   * linearisation on it. Infinite once a nonlinear parameter has wandered, since a few rows can
   * miss where the curve has changed.
   */
  double linearizationError(Linearizer linearizer, LinearizationPoint anchor, double now) {
    Problem problem = linearizer.problem;
    double error = 0;
    for (Piece piece : pieces) {
      double[] first = piece.firstAnchor.parameters;
      for (int j = 0; j < first.length; j++) {
        boolean near = Math.abs(anchor.parameters[j] - first[j]) <= FARTHEST * Math.abs(first[j]);
        if (!near && !problem.model.isLinear(j)) return Double.POSITIVE_INFINITY;
      }
      Summary oldest = piece.summarise(linearizer, piece.sample, anchor.movedTo(first));
      double gap =
          piece.summarise(linearizer, piece.sample, anchor).sum()
              - oldest.moved(first, anchor.parameters).sum();
      error += stride * Math.abs(gap) * problem.forgetting.decay(now - piece.summary.clock);
    }
    return error;
  }

  /** Roughly by how many rows' worth of loss summaries made from the sample may be off. */
  double samplingError(Linearizer linearizer, double now) {
    if (stride == 1) return 0;
    return mass(linearizer.problem.forgetting, now) / Math.sqrt((double) count() / stride);
  }

  void addTo(Summary total, Linearizer linearizer, LinearizationPoint anchor) {
    for (int i = 0; i < pieces.size(); i++) {
      Piece piece = pieces.get(i);
      total.add(
          piece.summary.moved(piece.anchor.parameters, anchor.parameters), linearizer.scratch);
    }
  }

  /** Its rows as blocks at this anchor. */
  Blocks blocks(Problem problem, LinearizationPoint anchor) {
    List<Summary> blocks = new ArrayList<>();
    for (Piece piece : pieces) {
      // A piece that has blocks is the only one.
      if (piece.blocks != null)
        return piece.blocks.at(problem, piece.anchor.parameters, anchor.parameters);
      Summary block = Summary.ofBlock(problem).set(piece.summary);
      block.moveTarget(piece.anchor.parameters, anchor.parameters);
      blocks.add(block);
    }
    return new Blocks(blocks, null);
  }

  /** The weight of its rows at this moment. */
  double mass(Forgetting forgetting, double now) {
    double mass = 0;
    for (Piece piece : pieces)
      mass += piece.summary.mass * forgetting.decay(now - piece.summary.clock);
    return mass;
  }

  void evict(double edge) {
    while (!pieces.isEmpty() && pieces.get(0).latest <= edge) pieces.remove(0);
  }

  ArchiveRecord save() {
    ArchiveRecord.Builder saved =
        ArchiveRecord.newBuilder().setStride(stride).setRebuiltFrom(rebuiltFrom);
    for (Piece piece : pieces) {
      ArchiveRecord.Piece.Builder part =
          ArchiveRecord.Piece.newBuilder()
              .setSummary(piece.summary.save())
              .setAnchor(piece.anchor.save())
              .setFirstAnchor(piece.firstAnchor.save())
              .setSample(piece.sample.save())
              .setLatest(piece.latest)
              .setSampleBias(piece.sampleBias);
      if (piece.blocks != null) part.setBlocks(piece.blocks.save());
      saved.addPieces(part);
    }
    return saved.build();
  }

  void restore(ArchiveRecord saved, Linearizer linearizer) {
    stride = saved.getStride();
    rebuiltFrom = saved.getRebuiltFrom();
    for (ArchiveRecord.Piece part : saved.getPiecesList()) {
      PointRecord first = part.hasFirstAnchor() ? part.getFirstAnchor() : part.getAnchor();
      Piece piece = new Piece(linearizer, LinearizationPoint.restore(first, linearizer.problem));
      piece.anchor = LinearizationPoint.restore(part.getAnchor(), linearizer.problem);
      piece.summary.restore(part.getSummary());
      piece.sample.restore(part.getSample());
      piece.latest = part.getLatest();
      piece.sampleBias =
          part.hasSampleBias()
              ? part.getSampleBias()
              : piece.summary.sum() - stride * piece.sum(linearizer, piece.sample);
      if (part.hasBlocks()) piece.blocks = StreamBlocks.restore(part.getBlocks(), linearizer);
      pieces.add(piece);
    }
  }
}
