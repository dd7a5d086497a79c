package org.textspool.policy;

/** What the messages before it mean for a message that is otherwise fit to send. */
public sealed interface Clearance {
  Clearance GO = new Go();
  Clearance WAIT = new Wait();

  /** Nothing stands in its way. */
  record Go() implements Clearance {}

  /** A limit keeps it back, and {@link KnownLimits} knows for how long. */
  record Wait() implements Clearance {}

  /** It is to be removed. The first copy's id is empty if it is not known. */
  record Duplicate(String reason, String firstId) implements Clearance {}

  /** It may be a correction, on which a person must decide. */
  record Hold(String reason) implements Clearance {}
}
