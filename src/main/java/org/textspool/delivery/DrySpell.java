package org.textspool.delivery;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Decides when a queue that has nothing due may be called drained. */
final class DrySpell {
  /** A watcher keeps an execution this long, so that a steady trickle does not start one each. */
  private static final Duration LINGER = Duration.ofSeconds(2);

  /** How long beyond {@code settle} a run waits for files that are being written. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final DrainPolicy policy;
  private final Lookout lookout;
  private boolean workedSinceLook = true;
  private long since;
  private @Nullable Long firstSince;

  /** The scanner, as far as the end of a run depends on it. */
  interface Lookout {
    void requestPass();

    /** Whether the passes asked for are done, or cannot go on for lack of room. */
    boolean isCaughtUp();

    /** Whether files are still being written, or are with another node. */
    boolean expectsMore();
  }

  DrySpell(DrainPolicy policy, Lookout lookout) {
    this.policy = policy;
    this.lookout = lookout;
  }

  void interrupt() {
    workedSinceLook = true;
  }

  /** To be asked only while no message is due, set aside or with a worker. */
  boolean isFinal(long now) {
    boolean watching = policy.mode() == Mode.WATCH;
    if (workedSinceLook) {
      workedSinceLook = false;
      since = now;
      if (!watching) {
        lookout.requestPass();
      }
    }
    if (watching) {
      return now - since >= LINGER.toNanos();
    }
    if (!lookout.isCaughtUp()) {
      return false;
    }
    if (firstSince == null && lookout.expectsMore()) {
      firstSince = now;
    }
    return !lookout.expectsMore()
        || now - requireNonNullElse(firstSince, now) >= policy.settle().plus(PATIENCE).toNanos();
  }
}
