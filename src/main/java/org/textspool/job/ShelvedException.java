package org.textspool.job;

/**
 * A message went to {@code failed/} or {@code held/}. Thrown so that it counts as a process skip.
 */
public class ShelvedException extends Exception {
  private static final long serialVersionUID = 1L;

  ShelvedException(String reason) {
    super(reason, null, false, false);
  }
}
