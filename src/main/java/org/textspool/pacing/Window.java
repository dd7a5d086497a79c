package org.textspool.pacing;

/**
 * How many requests may be in flight.
 *
 * <p>A refusal does not say whether the gateway limits concurrency or rate, so the window tries it
 * out: it halves for a little over a second. A gateway that still refuses limits the rate. If not,
 * the window grows back to just under the level that was refused, and tries that level only now and
 * then.
 */
final class Window {
  private static final long TRIAL_NANOS = 1_100_000_000;
  private static final int PROBE_AFTER = 100;
  private static final int PAUSES_BETWEEN_PROBES = 20;
  private static final int MOST_STEPS_DOWN = 3;

  private final int workers;
  private int size;
  private int refusedAt;
  private long accepted;
  private long patience;
  private int stepsDown;
  private boolean onTrial;
  private long trialEnds;
  private long nextProbe;
  private int rampTo;

  Window(int workers) {
    this.workers = workers;
    reopen();
  }

  int size() {
    return size;
  }

  boolean isNarrowed() {
    return size < workers;
  }

  /** Forgets the limit, which has turned out to be one of rate. */
  void reopen() {
    size = workers;
    refusedAt = Integer.MAX_VALUE;
    onTrial = false;
    rampTo = 0;
  }

  /** After an outage: doubles with each round of replies. */
  void rampUp() {
    rampTo = Math.max(rampTo, size);
    size = 1;
  }

  void accepted(long now) {
    accepted++;
    if (size < rampTo) {
      size++;
      return;
    }
    rampTo = 0;
    onTrial = onTrial && now - trialEnds < 0;
    boolean probing = size + 1 >= refusedAt;
    boolean earned = probing ? accepted >= patience && now - nextProbe >= 0 : accepted >= size;
    if (!onTrial && size < workers && earned) {
      boolean limitHasRisen = size >= refusedAt;
      size = Math.min(workers, size + (limitHasRisen ? Math.max(1, size / 8) : 1));
      if (probing) {
        // Each new level is kept long enough for a limit on rate to show.
        patience = size;
        nextProbe = now + TRIAL_NANOS;
      }
      accepted = 0;
      stepsDown = 0;
    }
  }

  /**
   * Narrows the window, or answers false because concurrency cannot be the cause.
   *
   * @param level the requests in flight, with the refused one
   * @param paced a rate, and not this window, was holding requests back
   * @param pause how long the gateway asked everyone to wait
   */
  boolean explains(int level, boolean paced, long now, long pause) {
    boolean bornTwiceOver = accepted >= 2L * Math.min(size, Math.max(level, onTrial ? size : 0));
    // A limit on concurrency refuses a probe at once, and a limit on rate only after a while.
    if (level <= 1 || (bornTwiceOver && (onTrial || paced || size >= refusedAt))) {
      return false;
    }
    accepted = 0;
    rampTo = 0;
    patience = Math.max(PROBE_AFTER, 8L * level);
    // Each probe costs a pause of the whole pool, so a longer pause makes probes rarer.
    nextProbe = now + PAUSES_BETWEEN_PROBES * pause;
    if (!onTrial && size < workers && stepsDown++ < MOST_STEPS_DOWN) {
      refusedAt = size;
      size = Math.max(1, size - Math.max(1, size / 16));
    } else {
      onTrial = true;
      trialEnds = now + pause + TRIAL_NANOS;
      refusedAt = Math.min(size, level);
      size = Math.max(1, refusedAt / 2);
    }
    return true;
  }

  /** A request that was in flight at the last refusal was refused too, so the limit is lower. */
  void alsoRefused() {
    if (onTrial && refusedAt > 2) {
      refusedAt--;
      size = refusedAt / 2;
    }
  }
}
