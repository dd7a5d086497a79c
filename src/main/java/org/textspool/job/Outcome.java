package org.textspool.job;

import java.util.Locale;

/** How a worker's handling of a message ended. */
public enum Outcome {
  SENT,
  DEFERRED,
  FAILED,
  HELD,
  /** Removed by the reader, so it never is an item. */
  DUPLICATE,
  /** Back in the queue without a request: kept back by a limit, or changed meanwhile. */
  UNTRIED,
  /** Back in the queue, to be tried again in this run. */
  AGAIN;

  private final String label = name().toLowerCase(Locale.ROOT);

  public String label() {
    return label;
  }
}
