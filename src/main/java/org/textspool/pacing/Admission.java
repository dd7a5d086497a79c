package org.textspool.pacing;

/** The answer to a worker who wants to send. */
public sealed interface Admission permits Permit, Admission.Wait {
  /** Ask again after this time, or when a request has ended. */
  record Wait(long nanos) implements Admission {}
}
