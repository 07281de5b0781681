package io.fluxfit.engine;

import java.util.Map;
import java.util.WeakHashMap;

/** The part of the heap that fits may fill, which the engines of a process share. */
final class HeapPool {
  static final HeapPool PROCESS = new HeapPool(Runtime.getRuntime().maxMemory());

  /** For readers, uploads and the regrouper, whose needs do not grow with the fits. */
  private static final long BUFFERS = 56 << 20;

  private final long bytes;

  /** Weak, since a program need not close an engine that it has done with. */
  private final Map<Object, Long> claims = new WeakHashMap<>();

  HeapPool(long heapBytes) {
    bytes = Math.max(heapBytes / 2, heapBytes - BUFFERS);
  }

  long bytes() {
    return bytes;
  }

  /**
   * Notes how much of the pool a user fills, and returns its share: what the others leave, and at
   * least an equal part.
   */
  synchronized long claim(Object user, long claimed) {
    claims.put(user, claimed);
    long others = -claimed;
    for (long claim : claims.values()) others += claim;
    return Math.max(bytes - others, bytes / claims.size());
  }

  synchronized void release(Object user) {
    claims.remove(user);
  }
}
