package org.textspool.pacing;

/** The right to one request, and what became of it. It goes back to the pacer exactly once. */
public final class Permit implements Admission {
  private final long issued;
  private final int cost;
  private final Limiter.Slot slot;
  private long number = -1;
  private long left;
  private long roundTrip = -1;
  private boolean refused;

  Permit(long issued, int cost, Limiter.Slot slot) {
    this.slot = slot;
    this.issued = issued;
    this.cost = cost;
    this.left = issued;
  }

  /** When it was given out, on the monotonic clock. */
  public long issued() {
    return issued;
  }

  /** How much of the rate it took. */
  public int cost() {
    return cost;
  }

  Limiter.Slot slot() {
    return slot;
  }

  /** Counts the requests that left before it. */
  long number() {
    return number;
  }

  void leave(long now, long leftBefore) {
    number = leftBefore;
    left = now;
  }

  void end(long now, boolean wasRefused) {
    roundTrip = now - left;
    refused = wasRefused;
  }

  boolean hasLeft() {
    return number >= 0;
  }

  long left() {
    return left;
  }

  /** Negative while it awaits its reply. */
  long roundTrip() {
    return roundTrip;
  }

  boolean isRefused() {
    return refused;
  }
}
