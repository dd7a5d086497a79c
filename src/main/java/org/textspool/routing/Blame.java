package org.textspool.routing;

/** Whose fault a failed attempt was, as far as the other messages' attempts show. */
public enum Blame {
  /** Other messages are yet to show. */
  OPEN,
  /** There is no other message to compare it with. */
  UNTESTABLE,
  /** It failed again although others passed meanwhile, which one more try may confirm. */
  SUSPECT,
  /** The message's own, or its recipient's. */
  MESSAGE,
  /** Others fail alike. */
  GATEWAY
}
