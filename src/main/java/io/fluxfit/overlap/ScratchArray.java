package io.fluxfit.overlap;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.fluxfit.Store;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Any number of longs. Past the first block they are in a mapped temporary file, off the heap. */
final class ScratchArray implements AutoCloseable {
  private static final int BLOCK_BITS = 16;
  private static final int BLOCK = 1 << BLOCK_BITS;
  private static final int BLOCK_BYTES = BLOCK * Long.BYTES;

  /** A process may have only so many mappings, so each is a share of all before it. */
  private static final int GROWTH = 4;

  private final Path directory;
  private LongBuffer[] blocks = {};
  private @Nullable FileChannel file;
  private long size;

  /** So many zeros, with any file in this directory. */
  ScratchArray(Path directory, long size) {
    this.directory = directory;
    this.size = size;
    reserve(size);
  }

  long size() {
    return size;
  }

  long get(long index) {
    return blocks[(int) (index >>> BLOCK_BITS)].get((int) index & (BLOCK - 1));
  }

  void set(long index, long value) {
    blocks[(int) (index >>> BLOCK_BITS)].put((int) index & (BLOCK - 1), value);
  }

  void add(long value) {
    if (size >>> BLOCK_BITS == blocks.length) reserve(size + size / GROWTH + 1);
    set(size++, value);
  }

  private void reserve(long room) {
    int made = blocks.length;
    blocks = Arrays.copyOf(blocks, (int) ((room + BLOCK - 1) >>> BLOCK_BITS));
    if (made == 0 && blocks.length > 0) blocks[made++] = LongBuffer.allocate(BLOCK);
    try {
      for (int most = Integer.MAX_VALUE / BLOCK_BYTES; made < blocks.length; made += most)
        map(made, Math.min(most, blocks.length - made));
    } catch (IOException e) {
      throw new Store.Failure(
          "cannot compare the file with the state in " + directory + ": " + e.getMessage(), e);
    }
  }

  private void map(int first, int count) throws IOException {
    if (file == null) {
      Path name = directory.resolve(UUID.randomUUID() + ".tmp");
      file = FileChannel.open(name, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
    }
    long start = file.size();
    long end = start + (long) count * BLOCK_BYTES;
    // A full disk fails a write cleanly, but crashes a store into a sparse mapping.
    ByteBuffer zeros = ByteBuffer.allocate(BLOCK);
    for (long at = start; at < end; )
      at += file.write(zeros.clear().limit((int) Math.min(BLOCK, end - at)), at);
    LongBuffer mapped =
        file.map(FileChannel.MapMode.READ_WRITE, start, end - start)
            .order(ByteOrder.nativeOrder())
            .asLongBuffer();
    for (int i = 0; i < count; i++) blocks[first + i] = mapped.slice(i * BLOCK, BLOCK);
  }

  @Override
  public void close() {
    blocks = new LongBuffer[0];
    try (FileChannel open = file) {
      file = null;
      // A mapping lasts until it is collected, and would hold the disk space as long.
      if (open != null) open.truncate(0);
    } catch (IOException mapped) {
      // Windows frees the space with the mapping.
    }
  }
}
