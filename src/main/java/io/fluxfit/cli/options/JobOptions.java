package io.fluxfit.cli.options;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What a command that reads a source is told. It is a mixin of that command. */
public abstract class JobOptions {
  public static final String STANDARD_INPUT = "-";

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec spec;

  /** The sources as they were given; at least one. Only files come several at a time. */
  public abstract List<String> sources();

  /** The first source, which tells their kind. */
  public String source() {
    List<String> all = sources();
    for (String source : all) {
      if (all.size() > 1 && !isFile(source))
        throw new IllegalArgumentException(
            "several sources must all be files, and '" + withoutPlace(source) + "' is none");
    }
    return all.get(0);
  }

  /** Whether a source's name is that of a file. */
  public static boolean isFile(String source) {
    return !source.equals(STANDARD_INPUT) && !source.equals("http") && !isUrl(source);
  }

  public static boolean isUrl(String source) {
    return source.matches("(?s)[A-Za-z][A-Za-z0-9+.-]+://.*");
  }

  /** The rest of a URL may hold a password. */
  private static String withoutPlace(String source) {
    return source.replaceFirst("(?s)://.*", "://");
  }

  public abstract ReadingOptions reading();

  public boolean follow() {
    return false;
  }

  public @Nullable String publish() {
    return null;
  }

  /** The command's mixins of this type, in the order of their declaration. */
  public final <T> List<T> mixins(Class<T> type) {
    return spec().mixins().values().stream()
        .map(mixin -> mixin.userObject()) // No method reference: see CdsTrainingRun.
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }

  public final FlagWording wording() {
    return new FlagWording(spec().commandLine());
  }

  /** Refuses the call if it gives one of these options; the reason follows the option's name. */
  public final void refuse(String reason, String... options) {
    for (String option : options) {
      if (spec().commandLine().getParseResult().hasMatchedOption(option))
        throw new IllegalArgumentException(option + " " + reason);
    }
  }

  private CommandSpec spec() {
    return Objects.requireNonNull(spec);
  }
}
