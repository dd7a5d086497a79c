package org.textspool.delivery;

/** What a free worker is to do. */
sealed interface Choice permits Turn, Choice.Pause {
  /**
   * Ask again after this time, or when something changes.
   *
   * @param dry there is no due message at all, as opposed to no permit for one
   */
  record Pause(long nanos, boolean dry) implements Choice {}
}
