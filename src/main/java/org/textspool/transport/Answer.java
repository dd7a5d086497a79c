package org.textspool.transport;

/** The body of the 200 that tells a gateway not to repeat its call. */
public record Answer(String type, String body) {
  /** Empty, because some gateways text the body back to the sender. */
  public static final Answer EMPTY = new Answer("text/plain", "");
}
