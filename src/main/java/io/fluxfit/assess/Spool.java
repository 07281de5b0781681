package io.fluxfit.assess;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.fluxfit.fit.Batch;
import io.fluxfit.formula.Model;
import io.fluxfit.state.BatchCodec;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Batches to go through again: the first on the heap, and the rest in a temporary file. */
final class Spool implements AutoCloseable {
  /** About what a row takes beside its columns, and a batch beside its rows. */
  private static final int ROW_BYTES = 32;

  private static final int BATCH_BYTES = 400;

  private final BatchCodec codec;
  private final List<Batch> held = new ArrayList<>();
  private long room;
  private @Nullable FileChannel file;
  private long filed;

  Spool(Model model, long heapBytes) {
    codec = new BatchCodec(model);
    room = heapBytes;
  }

  /** Takes a batch that nobody will change. All come before the first {@link #replay}. */
  void add(Batch batch) {
    room -=
        BATCH_BYTES + (long) batch.capacity() * (ROW_BYTES + batch.columnCount() * Double.BYTES);
    if (room >= 0) {
      held.add(batch);
      return;
    }
    try {
      // Only the owner can read such a file, and on Unix it has no name once it is open.
      if (file == null)
        file =
            FileChannel.open(
                Files.createTempFile("fluxfit", ".rows"), READ, WRITE, DELETE_ON_CLOSE);
      byte[] bytes = codec.write(batch);
      DataOutputStream out = new DataOutputStream(Channels.newOutputStream(file));
      out.writeInt(bytes.length);
      out.write(bytes);
      filed++;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  void replay(Consumer<Batch> each) {
    held.forEach(each);
    if (file == null) return;
    try {
      DataInputStream in = new DataInputStream(Channels.newInputStream(file.position(0)));
      for (long i = 0; i < filed; i++) {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        each.accept(codec.read(bytes));
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static UncheckedIOException failure(IOException cause) {
    return new UncheckedIOException(
        "cannot keep the rows in %s (java.io.tmpdir): %s"
            .formatted(System.getProperty("java.io.tmpdir"), cause.getMessage()),
        cause);
  }

  @Override
  public void close() {
    held.clear();
    try {
      if (file != null) file.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }
}
