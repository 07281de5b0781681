package io.fluxfit.read.source;

import io.fluxfit.format.InputException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where an input's bytes come from: a file, which can be read again, or a stream. */
public final class ByteSource {
  private final @Nullable Path file;
  private final @Nullable InputStream stream;
  private final Liveness liveness;
  private final long size;
  private final String name;
  private @Nullable FollowedFileStream tail;
  private boolean stopped;

  private ByteSource(
      @Nullable Path file,
      @Nullable InputStream stream,
      Liveness liveness,
      long size,
      String name) {
    this.name = name;
    this.file = file;
    this.stream = stream;
    this.liveness = liveness;
    this.size = size;
  }

  public static ByteSource stream(InputStream stream) {
    return stream(stream, "the input");
  }

  private static ByteSource stream(InputStream stream, String name) {
    return new ByteSource(null, stream, Liveness.LIVE_WHILE_SLOW, -1, name);
  }

  public static ByteSource file(Path file) {
    return of(file, Liveness.RECORDED);
  }

  public static ByteSource followed(Path file) {
    return of(file, Liveness.LIVE);
  }

  private static ByteSource of(Path file, Liveness liveness) {
    try {
      long size = Files.size(file);
      if (Files.isDirectory(file)) throw new IOException("it is a folder");
      if (!Files.isRegularFile(file))
        return stream(new FileInputStream(file.toFile()), file.toString());
      return new ByteSource(
          file, null, liveness, liveness == Liveness.LIVE ? -1 : size, file.toString());
    } catch (IOException failure) {
      throw InputException.unreadable(file, failure);
    }
  }

  public long size() {
    return size;
  }

  public String name() {
    return name;
  }

  /** The file as it is now, for a reading beside this one. */
  public ByteSource again() {
    return file(Objects.requireNonNull(file, "a stream cannot be read again"));
  }

  public boolean isFile() {
    return file != null;
  }

  public boolean isFollowed() {
    return liveness == Liveness.LIVE;
  }

  public Liveness liveness() {
    return liveness;
  }

  /** Whether its rows may come slowly, and without end. */
  public boolean isOpenEnded() {
    return liveness != Liveness.RECORDED;
  }

  /** The bytes; for a followed file, those of the file that now has the name. */
  public synchronized ByteReader open(Decoding decoding) {
    if (stream != null) return new ByteReader(stream, name, liveness, decoding);
    if (file == null || !isFollowed()) return snapshot(decoding);
    FollowedFileStream next = new FollowedFileStream(file);
    tail = next;
    if (stopped) next.close();
    return new ByteReader(next, file.toString(), liveness, decoding);
  }

  /** The bytes that the file has now, from its start. */
  public ByteReader snapshot(Decoding decoding) {
    if (file == null) throw new IllegalStateException("a stream cannot be read again");
    try {
      return new ByteReader(
          Files.newInputStream(file), file.toString(), Liveness.RECORDED, decoding);
    } catch (IOException failure) {
      throw InputException.unreadable(file, failure);
    }
  }

  /** Up to so many of a finished file's last bytes, as they are stored; none for other sources. */
  public byte[] lastBytes(int most) {
    if (file == null || size < 0) return new byte[0];
    ByteBuffer end = ByteBuffer.allocate((int) Math.min(most, size));
    try (FileChannel channel = FileChannel.open(file)) {
      channel.read(end, size - end.capacity());
      return end.array();
    } catch (IOException failure) {
      throw InputException.unreadable(file, failure);
    }
  }

  /** Ends any wait for a followed file. */
  public synchronized void stop() {
    stopped = true;
    if (tail != null) tail.close();
  }
}
