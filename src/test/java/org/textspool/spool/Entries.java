package org.textspool.spool;

import java.time.Instant;
import org.textspool.events.Event;
import org.textspool.message.FileName;

/** Journal entries for tests. */
public final class Entries {
  private Entries() {}

  public static JournalEntry of(String id, Event result) {
    Attempt attempt =
        new Attempt(
            result,
            Instant.ofEpochMilli(1_800_000_000_000L),
            7,
            "default",
            true,
            "HTTP 408: né",
            null);
    return new JournalEntry(
        id,
        FileName.typed(id + " é.json"),
        new Fingerprint(new FileVersion(40, 123_456_789), "00ff"),
        Attempts.NONE.plusRequest(),
        attempt,
        null);
  }
}
