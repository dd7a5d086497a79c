package org.textspool.pacing;

/** The right to one request. It goes back to the pacer exactly once. */
public final class Permit implements Admission {
  private final long number;
  private final long issued;
  private final int cost;

  Permit(long number, long issued, int cost) {
    this.number = number;
    this.issued = issued;
    this.cost = cost;
  }

  /** When it was given out, on the monotonic clock. */
  public long issued() {
    return issued;
  }

  /** How much of the rate it took. */
  public int cost() {
    return cost;
  }

  /** Counts the permits before it. */
  long number() {
    return number;
  }
}
