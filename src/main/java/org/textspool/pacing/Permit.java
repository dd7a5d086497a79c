package org.textspool.pacing;

/** The right to one request. It goes back to the pacer exactly once. */
public final class Permit implements Admission {
  final long issued;
  final int cost;

  /** Counts the back-offs before it. A reply to an older permit says nothing about the new pace. */
  final long generation;

  boolean refused;

  public long issued() { return issued; }

public int cost() { return cost; }

Permit(long issued, int cost, long generation) {
    this.issued = issued;
    this.cost = cost;
    this.generation = generation;
  }
}
