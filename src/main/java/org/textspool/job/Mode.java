package org.textspool.job;

/** How long the owner of a queue stays. */
public enum Mode {
  /** One execution, for what is due now. */
  ONCE,
  /** Until nothing deferred is left. */
  WAIT,
  /** Until told to stop. */
  WATCH
}
