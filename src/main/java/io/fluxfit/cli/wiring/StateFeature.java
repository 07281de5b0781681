package io.fluxfit.cli.wiring;

import io.fluxfit.Session;
import io.fluxfit.Store;
import io.fluxfit.fit.Batch;
import io.fluxfit.formula.Model;
import io.fluxfit.formula.syntax.StoredFormula;
import io.fluxfit.overlap.RepeatFilter;
import io.fluxfit.read.ColumnRoles;
import io.fluxfit.store.DiskStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import reactor.core.publisher.Flux;

/** Keeps a fit on disk. */
public final class StateFeature implements Feature {
  @Option(
      names = "--state",
      paramLabel = "DIR",
      description = "Keep the fit in this directory, and resume from it.")
  private @Nullable Path directory;

  private @Nullable Store opened;
  private @Nullable String storedFormula;
  private @Nullable Map<String, String> marks;

  private Store store(Job job, Path path) {
    if (opened != null) return opened;
    if (path.toString().isBlank()) throw new IllegalArgumentException("--state needs a directory");
    Store store = DiskStore.open(path);
    opened = store;
    job.process().onExit(store);
    marks = store.marks();
    return store;
  }

  /** How far each source was read when the store was opened; null without a store. */
  @Nullable Map<String, String> marks(Job job) {
    if (directory != null) store(job, directory);
    return marks;
  }

  /** The formula as typed, unless the store was made when that text had another meaning. */
  String asStored(Job job, String typed) {
    if (storedFormula != null) return storedFormula;
    if (directory == null || !Files.isDirectory(directory)) return typed;
    Map<String, String> saved = store(job, directory).texts(Store.Shelf.SETTINGS);
    boolean sameText = typed.replaceAll("\\s", "").equals(saved.get("formula"));
    boolean settled = !sameText || job.readOptions().params().contains("e");
    storedFormula = settled ? typed : StoredFormula.asMade(typed, saved.getOrDefault("params", ""));
    if (!storedFormula.equals(typed))
      job.say(
          "the fit in %s goes on as it was made, which is now written: %s"
              .formatted(directory, storedFormula));
    return storedFormula;
  }

  /** The model as the store has it, if {@code ~ .} took the same columns in another order. */
  @Nullable Model inStoredOrder(Job job, Model model) {
    if (directory == null || !model.formula().takesEveryColumn()) return null;
    String saved = store(job, directory).texts(Store.Shelf.SETTINGS).getOrDefault("columns", "");
    List<String> columns = List.of(saved.split(",", -1));
    boolean reordered =
        !columns.equals(model.columns()) && Set.copyOf(columns).equals(Set.copyOf(model.columns()));
    return reordered ? model.formula().bind(columns, model.parameters(), List.of()) : null;
  }

  /**
   * What keeps an input's rows from being learned twice. Ask before the session, whose start writes
   * to the store, so that a refusal leaves that as it was.
   */
  UnaryOperator<Flux<Batch>> withoutRepeats(Job job, RepeatFilter.@Nullable Source file) {
    if (directory == null) return batches -> batches;
    Store store = store(job, directory);
    Model model = job.settings().model();
    return new RepeatFilter(store, directory, model, file)::apply;
  }

  @Override
  public @Nullable Session session(FitJob job) {
    if (directory == null) return null;
    Store store = store(job, directory);
    Map<String, String> meaning = ColumnRoles.identity(job.readOptions());
    Session session = job.fitter().session(job.types(), store, meaning);
    session
        .saveFailures()
        .subscribe(reason -> job.say(reason + "; nothing is acknowledged until it can be saved"));
    return session;
  }
}
