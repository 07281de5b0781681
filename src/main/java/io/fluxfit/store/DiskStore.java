package io.fluxfit.store;

import io.fluxfit.Store;
import io.fluxfit.state.StateCodec;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteException;

/**
 * One fit's state in a directory, on SQLite. It needs the optional dependency sqlite-jdbc.
 *
 * <pre>{@code
 * LiveFit fit = fitter.start(DiskStore.open(Path.of("state")));
 * }</pre>
 *
 * <p>Until the first commit it only reads, so a store that is refused stays as it was. That commit
 * also raises the store to this release's format, which earlier releases then refuse.
 */
public final class DiskStore implements Store {
  private static final String DATABASE = "state.db";

  private final Path directory;
  private final Path database;
  private final DirectoryLock lock;
  private @Nullable EntryTable entries;
  private boolean writing;
  private boolean closed;
  private long commits;

  private DiskStore(Path directory, DirectoryLock lock) {
    this.directory = directory;
    this.lock = lock;
    database = directory.toAbsolutePath().resolve(DATABASE);
  }

  public static boolean isIn(Path directory) {
    return Files.exists(directory.resolve(DATABASE));
  }

  /**
   * Opens a directory, which is made if it is missing, and holds it until closed.
   *
   * @throws Store.Failure if it is in use, damaged or of a later format
   */
  public static DiskStore open(Path directory) {
    DiskStore store = new DiskStore(directory, lock(directory));
    try {
      store.check();
      return store;
    } catch (IOException | SQLException | NumberFormatException e) {
      store.close();
      throw store.damaged(e);
    } catch (Failure refusal) {
      store.close();
      throw refusal;
    }
  }

  private static DirectoryLock lock(Path directory) {
    try {
      Sqlite.load();
      if (!Files.isDirectory(directory)) Files.createDirectories(directory);
      DirectoryLock lock = DirectoryLock.take(directory);
      if (lock != null) return lock;
    } catch (IOException e) {
      throw new Failure("cannot keep state in " + directory + ": " + reason(e), e);
    }
    throw new Failure(
        "the state in " + directory + " is in use by another process or fit; each needs its own",
        null);
  }

  private void check() throws IOException, SQLException {
    if (Files.exists(database) && Files.size(database) > 0) {
      EntryTable reader = connected();
      int format = reader.format();
      if (format > StateCodec.FORMAT) {
        throw new Failure(
            this + " has format " + format + "; this release reads up to " + StateCodec.FORMAT,
            null);
      }
      if (format > 0) commits = reader.check();
    }
    if (commits < lock.commits()) throw new IOException("its latest commits are missing");
  }

  private EntryTable connected() throws SQLException {
    if (closed) throw new SQLException("it is closed");
    if (entries == null)
      entries = new EntryTable(writing ? Sqlite.writer(database) : Sqlite.reader(database));
    return entries;
  }

  @Override
  public synchronized void read(Shelf shelf, BiConsumer<String, byte[]> each) {
    try {
      if (commits > 0) connected().read(shelf, each);
    } catch (SQLException e) {
      throw damaged(e);
    }
  }

  @Override
  public synchronized void commit(Consumer<Changes> changes) {
    if (!writing) disconnect();
    writing = true;
    boolean made = false;
    try {
      connected().commit(commits + 1, changes);
      made = true;
    } catch (SQLException e) {
      throw new Failure("cannot save " + this + ": " + reason(e), e);
    } finally {
      if (!made) disconnect();
    }
    lock.noteCommits(++commits);
  }

  private Failure damaged(Exception cause) {
    return new Failure(
        this + " is damaged: " + reason(cause) + "; restore a backup, or use another directory",
        cause);
  }

  private static String reason(Exception cause) {
    if (cause instanceof AccessDeniedException) return "permission denied";
    if (cause instanceof FileAlreadyExistsException) return "it is a file, not a directory";
    if (!(cause instanceof SQLiteException sqlite)) return String.valueOf(cause.getMessage());
    return switch (sqlite.getResultCode()) {
      case SQLITE_FULL -> "the disk is full";
      case SQLITE_IOERR_WRITE -> "the disk takes no more: it is full, over a quota or failing";
      case SQLITE_TOOBIG -> "a fit keeps too many rows to be saved; lower `max-rows`";
      case SQLITE_CORRUPT, SQLITE_NOTADB -> "state.db is not a whole database";
      default -> sqlite.getResultCode().message;
    };
  }

  private void disconnect() {
    if (entries != null) entries.close();
    entries = null;
  }

  @Override
  public synchronized void close() {
    if (closed) return;
    closed = true;
    disconnect();
    lock.release();
  }

  @Override
  public String toString() {
    return "the state in " + directory;
  }
}
