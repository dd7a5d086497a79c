package org.textspool.pacing;

/**
 * How many requests may be in flight. Under a limit that was found it rests at that limit, and then
 * probes: it widens ever faster, in case the limit has gone up.
 */
final class ConcurrencyWindow {
  private final int workers;
  private int limit;
  private int size;

  /** The replies, with the window full, that must come before it widens. */
  private long untilProbe;

  ConcurrencyWindow(int workers) {
    this.workers = workers;
    this.limit = workers;
    this.size = workers;
  }

  int size() {
    return size;
  }

  int limit() {
    return limit;
  }

  long untilProbe() {
    return untilProbe;
  }

  boolean isNarrowed() {
    return size < workers;
  }

  boolean isProbing() {
    return size > limit;
  }

  boolean isResting() {
    return isNarrowed() && !isProbing();
  }

  void narrow(int to, long repliesUntilProbe) {
    limit = Math.max(1, Math.min(workers, to));
    size = limit;
    untilProbe = repliesUntilProbe;
  }

  void probeNow() {
    untilProbe = 0;
  }

  void taken(int inFlight) {
    if (limit < workers && inFlight >= size && --untilProbe <= 0) {
      if (size == workers) {
        limit = workers;
      }
      size = Math.min(workers, size + Math.max(1, size - limit));
      untilProbe = size;
    }
  }
}
