package org.textspool.spool;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.textspool.events.Event;
import org.textspool.message.FileName;
import org.textspool.message.ReceiptTerms;

/** Journal entries for tests. */
public final class Entries {
  private Entries() {}

  public static List<JournalEntry> in(Journal journal) throws IOException {
    List<JournalEntry> entries = new ArrayList<>();
    journal.forEach(entries::add);
    return entries;
  }

  public static JournalEntry of(String id, Event result) {
    Attempt attempt =
        new Attempt(
            result,
            Instant.ofEpochMilli(1_800_000_000_000L),
            7,
            "default",
            InDoubtPolicy.HOLD,
            "HTTP 408: né",
            null,
            ReceiptTerms.NONE);
    return new JournalEntry(
        id,
        FileName.typed(id + " é.json"),
        new Fingerprint(new FileVersion(40, 123_456_789), "00ff"),
        Attempts.NONE.plusRequest(),
        attempt,
        null,
        null);
  }
}
