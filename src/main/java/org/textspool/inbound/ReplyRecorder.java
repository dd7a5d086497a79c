package org.textspool.inbound;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.textspool.events.EventLog;
import org.textspool.events.HistoryLine;
import org.textspool.events.ReplyHistory;
import org.textspool.message.Reply;

/** Writes a reply's event for hooks, and its line for the page. */
public record ReplyRecorder(
    EventLog events, ReplyHistory history, boolean keeps, boolean withText) {
  private static final String EVENT = "received";

  /**
   * Both are synced when this returns.
   *
   * @param resumed whether a crash may have left either already written
   */
  void write(Reply reply, boolean resumed) throws IOException {
    Reply shown = withText ? reply : reply.withoutText();
    // The day before, for a node whose clock is behind.
    LocalDate since = LocalDate.ofInstant(reply.receivedAt(), ZoneOffset.UTC).minusDays(1);
    boolean written = resumed && history.contains(reply.id(), since);
    if (!written && !(resumed && hasEvent(reply.id(), since))) {
      events.appendForHooks(EVENT, shown::writeTo);
    }
    // Closing syncs, and the next event opens the file again.
    events.close();
    if (keeps && !written) {
      history.append(shown);
    }
  }

  private boolean hasEvent(String id, LocalDate since) throws IOException {
    List<JsonObject> found = new ArrayList<>();
    events.readAll(since, line -> HistoryLine.idIn(line).equals(id), found::add);
    return !found.isEmpty();
  }
}
