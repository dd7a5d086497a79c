package org.textspool.war;

import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Logger;
import org.textspool.api.Job;
import org.textspool.app.Wiring;
import org.textspool.index.QueueIndex;
import org.textspool.index.Status;
import org.textspool.spool.QueueStore;
import org.textspool.util.Disk;

/**
 * Starts the job by its timetable. A time that finds it running, the queue in use or nothing due is
 * passed over, so executions neither overlap nor pile up.
 */
final class ScheduledStart implements Runnable {
  private static final Logger LOG = Logger.getLogger("textspool");

  private final Job job;
  private final Clock clock;
  private Instant since;
  private String lastComplaint = "";

  ScheduledStart(Job job, Clock clock) {
    this.job = job;
    this.clock = clock;
    this.since = clock.instant();
  }

  /** Throws nothing, which would cancel every later round. */
  @Override
  public synchronized void run() {
    try {
      Wiring wiring = ServerSettings.wiring();
      Instant now = clock.instant();
      Optional<Instant> next = wiring.timetable().map(timetable -> timetable.next(since));
      if (next.filter(now::isBefore).isEmpty()) {
        since = now;
        if (next.isPresent()) {
          startIfUseful(wiring);
          lastComplaint = "";
        }
      }
    } catch (IOException | RuntimeException e) {
      String complaint =
          e instanceof IOException io ? Disk.describe(io) : String.valueOf(e.getMessage());
      if (!complaint.equals(lastComplaint)) {
        LOG.warning("The schedule cannot start the job, and will try again: " + complaint);
      }
      lastComplaint = complaint;
    }
  }

  private void startIfUseful(Wiring wiring) throws IOException {
    try (QueueStore store = wiring.store()) {
      if (!job.isBusy() && Status.census(new QueueIndex(store, wiring.reader(), clock)).hasDue()) {
        job.start(Map.of());
      }
    }
  }
}
