package org.textspool.job;

/** Is told of a run as it goes, one call at a time and in the order in which things happen. */
public interface Observer {
  /** The addressee and every other text may hold control characters. */
  default void started(int worker, int sequence, String addressee) {}

  default void ended(int worker, int sequence, String addressee, Outcome outcome, String reason) {}

  /** Something about the run as a whole, with what happens next. */
  void announce(String news);
}
