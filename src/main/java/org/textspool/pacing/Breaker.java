package org.textspool.pacing;

/** Tells an outage from a few bad messages. */
final class Breaker {
  private static final int NEW_MESSAGES_IN_A_ROW = 10;

  /** Messages that failed before may be failing for reasons of their own, so it takes more. */
  private static final int REQUESTS_IN_A_ROW = 100;

  private int newMessages;
  private int requests;
  private boolean open;

  boolean isOpen() {
    return open;
  }

  void failed(boolean firstTry, boolean unreachable) {
    newMessages += firstTry ? 1 : 0;
    requests++;
    open |= unreachable || newMessages >= NEW_MESSAGES_IN_A_ROW || requests >= REQUESTS_IN_A_ROW;
  }

  void reset() {
    newMessages = 0;
    requests = 0;
    open = false;
  }
}
