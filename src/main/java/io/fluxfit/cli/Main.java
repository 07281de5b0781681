package io.fluxfit.cli;

import io.fluxfit.cli.commands.Subcommand;
import io.fluxfit.cli.console.Console;
import io.fluxfit.cli.console.ExitStatus;
import io.fluxfit.cli.console.Messages;
import io.fluxfit.cli.wiring.ProcessContext;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The {@code fluxfit} command. */
public final class Main {
  private static final int LONGEST_DRAIN_SECONDS = 30;
  private static final int INTERRUPTED = 130;

  private Main() {}

  /** Runs a command and ends the process with its status. */
  public static void main(String[] args) {
    String terminal = System.getProperty("fluxfit.terminal");
    Console console =
        new Console(
            new FileInputStream(FileDescriptor.in),
            new FileOutputStream(FileDescriptor.out),
            System.err,
            System.getenv(),
            terminal == null ? hasConsole() : Boolean.parseBoolean(terminal));
    ProcessContext process = new ProcessContext(console);
    CompletableFuture<Integer> status = new CompletableFuture<>();
    // This starts Reactor, while the other core reads the options.
    CompletableFuture<Void> ready =
        CompletableFuture.runAsync(
            () -> UncaughtErrorHandler.install(console), task -> new Thread(task).start());
    Runtime.getRuntime().addShutdownHook(new Thread(() -> drain(process, status)));
    status.complete(run(process, args, ready));
    System.exit(status.join());
  }

  /** Runs a command in this process, on these streams, and gives its exit status. */
  public static int run(
      InputStream in,
      OutputStream out,
      OutputStream err,
      Map<String, String> environment,
      String... args) {
    ProcessContext process = new ProcessContext(new Console(in, out, err, environment, false));
    return run(process, args, CompletableFuture.completedFuture(null));
  }

  private static int run(ProcessContext process, String[] args, CompletableFuture<?> ready) {
    try (process) {
      Subcommand command = Commands.parse(process.console(), args);
      ready.join();
      int status = command.run(process);
      return process.console().hasFailed()
          ? ExitStatus.WRONG
          : process.console().isClosed() ? ExitStatus.OK : status;
    } catch (Throwable failure) {
      process.console().say(Messages.describe(failure));
      return ExitStatus.WRONG;
    }
  }

  @SuppressWarnings("SystemConsoleNull") // Java 17 has no Console.isTerminal.
  private static boolean hasConsole() {
    return System.console() != null;
  }

  /**
   * On Ctrl-C or SIGTERM, lets the fits finish, so that the status is theirs and not the signal's.
   */
  private static void drain(ProcessContext process, CompletableFuture<Integer> status) {
    if (status.isDone() || !process.hasJobs()) return;
    CompletableFuture<Integer> bounded =
        status.completeOnTimeout(INTERRUPTED, LONGEST_DRAIN_SECONDS, TimeUnit.SECONDS);
    process.stop();
    Runtime.getRuntime().halt(bounded.join());
  }
}
