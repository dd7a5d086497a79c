package org.textspool.job;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.textspool.schedule.Scheduler;
import org.textspool.util.Time;

/** Decides when a queue that has nothing due may be called drained. */
public final class IdleDetector {
  /** A watcher keeps an execution this long, so that a steady trickle does not start one each. */
  private static final Duration LINGER = Duration.ofSeconds(2);

  private final Scheduler scheduler;
  private final Sources sources;
  private final boolean watching;
  private final Time time;
  private long assignments = -1;
  private long idleSince;
  private @Nullable Long waitingSince;

  /** Where more messages could come from. */
  public interface Sources {
    void requestPass();

    /** Whether the passes through the folder that were asked for are done. */
    boolean isCaughtUp();

    /** How long to wait for files that are being written, or are with another node; or zero. */
    Duration patience();
  }

  public IdleDetector(Scheduler scheduler, Sources sources, boolean watching, Time time) {
    this.scheduler = scheduler;
    this.sources = sources;
    this.watching = watching;
    this.time = time;
  }

  /**
   * @param committed whether all outcomes so far are in the database
   */
  synchronized boolean isDrained(BooleanSupplier committed) {
    OptionalLong idle = scheduler.assignmentsIfIdle();
    if (idle.isEmpty() || !committed.getAsBoolean()) {
      return false;
    }
    long now = time.nanos();
    if (idle.getAsLong() != assignments) {
      assignments = idle.getAsLong();
      idleSince = now;
      if (!watching) {
        sources.requestPass();
      }
    }
    if (watching) {
      return now - idleSince >= LINGER.toNanos();
    }
    Duration patience = sources.patience();
    if (!sources.isCaughtUp()) {
      return false;
    }
    if (!patience.isZero()) {
      waitingSince = requireNonNullElse(waitingSince, now);
      if (now - waitingSince < patience.toNanos()) {
        return false;
      }
    }
    // The pass may have found something.
    return scheduler.assignmentsIfIdle().equals(idle);
  }
}
