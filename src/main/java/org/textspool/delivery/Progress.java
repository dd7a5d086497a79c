package org.textspool.delivery;

/** What one run remembers of a message between its tries. Only the worker that has it writes. */
final class Progress {
  /** Its number in the run, from the first start. */
  int sequence;

  int faults;
  int throttles;

  /** Evidence that the gateway throttles this message and not the others. */
  int strikes;

  long acceptedAtLastThrottle;
}
