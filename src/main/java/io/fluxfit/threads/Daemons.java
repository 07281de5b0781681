package io.fluxfit.threads;

/** Threads that may block, unlike Reactor's own, and that keep no program from ending. */
public final class Daemons {
  private Daemons() {}

  /** One that is not yet started, named {@code fluxfit-} and its role. */
  public static Thread newThread(String role, Runnable work) {
    Thread thread = new Thread(work, "fluxfit-" + role);
    thread.setDaemon(true);
    return thread;
  }
}
