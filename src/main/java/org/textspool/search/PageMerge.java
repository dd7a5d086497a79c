package org.textspool.search;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.textspool.message.FileName;
import org.textspool.spool.StoredMessage;

/**
 * Fills a page from two lists in its order: rows, whose files are read only if shown, and messages.
 */
final class PageMerge {
  private final Page page;
  private final Deque<StoredMessage> messages;
  private final List<StoredMessage> shown = new ArrayList<>();
  private long place;

  /** Reads a row's file. Empty if that has gone, or matches no more. */
  interface Row {
    Optional<StoredMessage> load() throws IOException;
  }

  PageMerge(Page page, long rowsSkipped, List<StoredMessage> messages) {
    this.page = page;
    this.place = rowsSkipped;
    this.messages = new ArrayDeque<>(messages);
  }

  /** Returns whether the page has room for more. */
  boolean offer(long modifiedNanos, FileName name, Row row) throws IOException {
    while (hasRoom() && !messages.isEmpty() && precedes(messages.getFirst(), modifiedNanos, name)) {
      takeMessage();
    }
    if (hasRoom() && place++ >= page.offset()) {
      row.load().ifPresent(shown::add);
    }
    return hasRoom();
  }

  List<StoredMessage> finish() {
    while (hasRoom() && !messages.isEmpty()) {
      takeMessage();
    }
    return shown;
  }

  /** How many rows and messages lie before the next that would be taken. */
  long place() {
    return place;
  }

  private boolean hasRoom() {
    return shown.size() < page.limit();
  }

  private void takeMessage() {
    StoredMessage message = messages.removeFirst();
    if (place++ >= page.offset()) {
      shown.add(message);
    }
  }

  private boolean precedes(StoredMessage message, long modifiedNanos, FileName name) {
    int byTime = Long.compare(message.version().modifiedNanos(), modifiedNanos);
    return ((byTime == 0 ? message.name().compareTo(name) : byTime) < 0) != page.reversed();
  }
}
