package org.textspool.transport;

/** A call with a longer body than its gateway has reason to send. */
public final class OversizedCallException extends Exception {
  private static final long serialVersionUID = 1L;

  OversizedCallException(int limit) {
    super("the body is over " + limit / 1024 + " KiB", null, false, false);
  }
}
