package io.fluxfit.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fluxfit.text.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The standard streams and the environment. Any thread may use it. */
public final class Console {
  private static final int NARROWEST_TERMINAL = 79;

  private final InputStream in;
  private final OutputStream out;
  private final PrintStream err;
  private final Map<String, String> environment;
  private final boolean terminal;
  private Runnable onClosed = () -> {};
  private volatile UnaryOperator<String> wording = UnaryOperator.identity();
  private boolean statusShown;
  private volatile boolean closed;
  private volatile boolean failed;

  /** {@code terminal} says whether a person watches standard error. */
  public Console(
      InputStream in,
      OutputStream out,
      OutputStream err,
      Map<String, String> environment,
      boolean terminal) {
    this.in = in;
    this.out = out;
    this.err = new PrintStream(err, true, UTF_8);
    this.environment = environment;
    this.terminal = terminal;
  }

  public InputStream input() {
    return in;
  }

  public Map<String, String> environment() {
    return environment;
  }

  public boolean isTerminal() {
    return terminal;
  }

  /** Standard output. Each write stays in one piece, and none throws; see {@link #onClosed}. */
  public OutputStream output() {
    return new OutputStream() {
      @Override
      public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int from, int length) {
        if (length > 0 && !closed && !print(bytes, from, length)) onClosed.run();
      }
    };
  }

  /** What to do when standard output takes no more, as after {@code | head}. */
  public void onClosed(Runnable action) {
    onClosed = action;
  }

  public boolean isClosed() {
    return closed;
  }

  /** Whether output was lost for another reason than that its reader left. */
  public boolean hasFailed() {
    return failed;
  }

  private boolean print(byte[] bytes, int from, int length) {
    synchronized (out) {
      try {
        clearStatus();
        out.write(bytes, from, length);
        return true;
      } catch (IOException e) {
        closed = true;
        failed = !String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT).contains("pipe");
        if (failed) say("cannot write the output: " + e.getMessage());
        return false;
      }
    }
  }

  /** Passes every later message through this, which names the command's flags in it. */
  public void wordWith(UnaryOperator<String> flags) {
    wording = flags;
  }

  /** A message as {@link #say} words it, for one that goes into the output. */
  public String worded(String message) {
    return wording.apply(message);
  }

  /** Prints a message on standard error. */
  public synchronized void say(String message) {
    clearStatus();
    err.println("fluxfit: " + Printable.message(worded(message)));
  }

  /** Shows a line on the terminal, until the next one or any other output replaces it. */
  public synchronized void showStatus(String line) {
    err.print("\r" + line.substring(0, Math.min(line.length(), NARROWEST_TERMINAL)) + "\033[K");
    err.flush();
    statusShown = true;
  }

  public synchronized void clearStatus() {
    if (!statusShown) return;
    err.print("\r\033[K");
    err.flush();
    statusShown = false;
  }
}
