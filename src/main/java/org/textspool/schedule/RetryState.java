package org.textspool.schedule;

/**
 * What one run remembers of a message between its quick retries.
 *
 * @param sequence its number in the run
 * @param tries all its attempts so far
 * @param faults those that bring it closer to being deferred
 * @param uncharged of those, the ones that may yet turn out to be the gateway's
 */
public record RetryState(int sequence, int tries, int faults, int uncharged) {
  public static final RetryState NONE = new RetryState(0, 0, 0, 0);

  public RetryState numbered(int number) {
    return new RetryState(number, tries, faults, uncharged);
  }

  public RetryState after(int allFaults, int stillUncharged) {
    return new RetryState(sequence, tries + 1, allFaults, stillUncharged);
  }
}
