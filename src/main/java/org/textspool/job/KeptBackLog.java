package org.textspool.job;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.IdentityHashMap;
import org.textspool.policy.KnownLimits;
import org.textspool.schedule.QueueEntry;
import org.textspool.spool.KeptBackFiles;
import org.textspool.spool.MessageReport;

/** Tells the journal and the report which messages a limit keeps back, away from the workers. */
public final class KeptBackLog {
  /** A shorter wait is not worth a new line for every message of a storm. */
  private static final Duration WORTH_UPDATING = Duration.ofMinutes(1);

  private final Run.Parts parts;
  private IdentityHashMap<QueueEntry, KnownLimits.Wait> noted = new IdentityHashMap<>();

  public KeptBackLog(Run.Parts parts) {
    this.parts = parts;
  }

  /** Called about once a second. */
  public synchronized void update() throws IOException {
    Instant now = parts.time().now();
    IdentityHashMap<QueueEntry, KnownLimits.Wait> current = new IdentityHashMap<>();
    for (QueueEntry entry : parts.scheduler().perhapsKeptBack()) {
      QueueEntry.Profile profile = requireNonNull(entry.profile());
      KnownLimits.Wait wait =
          parts
              .validator()
              .rules()
              .known()
              .waitOf(profile.traits(), profile.priority(), profile.segments(), now);
      if (wait != null
          && !wait.reason().isEmpty()
          && !profile.sendAt().isAfter(now)
          && note(entry, wait, now)) {
        current.put(entry, wait);
      }
    }
    noted = current;
  }

  /** At the end of an execution. */
  public synchronized void report() throws IOException {
    update();
    noted.forEach(
        (entry, wait) ->
            parts
                .stats()
                .add(
                    new MessageReport(
                        Counts.LIMITED,
                        entry.name().original().toString(),
                        null,
                        requireNonNull(entry.profile()).traits().recipient(),
                        wait.reason())));
  }

  private boolean note(QueueEntry entry, KnownLimits.Wait wait, Instant now) throws IOException {
    KnownLimits.Wait last = noted.get(entry);
    boolean anew = wait.until().isAfter(now.plus(WORTH_UPDATING));
    if (wait.equals(last) || (last != null && !anew)) {
      return true;
    }
    KeptBackFiles files = new KeptBackFiles(parts.spool());
    return parts
        .validator()
        .guard()
        .exclusively(
            () -> files.note(entry.name(), entry.version(), wait.reason(), wait.until(), anew));
  }
}
