package org.textspool.search;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.textspool.spool.FileVersion;
import org.textspool.spool.JournalEntry;
import org.textspool.spool.JournalView;
import org.textspool.spool.MessageState;
import org.textspool.spool.StoredMessage;

/** Finds messages by reading every file. The index must give the same answers. */
public record Finder(QueueScan index) {
  /** The oldest, oldest first. */
  public Listing<StoredMessage> items(Set<MessageState> states, Filter filter, int limit)
      throws IOException {
    return items(states, filter, Page.first(limit));
  }

  Listing<StoredMessage> items(Set<MessageState> states, Filter filter, Page page)
      throws IOException {
    Listing.Top<StoredMessage> top = new Listing.Top<>(page.order(), page);
    forEach(states, filter, top);
    return top.listing();
  }

  /** Reads only the files of these messages, and gives those that match now. */
  List<StoredMessage> among(List<StoredMessage> seen, Set<MessageState> states, Filter filter)
      throws IOException {
    List<StoredMessage> found = new ArrayList<>();
    try (JournalView journal = index.journal()) {
      Set<String> claimed = index.claimedIds();
      for (StoredMessage item : seen) {
        Folder folder = Folder.of(item.state());
        FileVersion version =
            FileVersion.of(item.name().in(folder.in(index.store().layout()))).orElse(null);
        JournalEntry entry =
            version == null || folder != Folder.QUEUE
                ? null
                : journal.waiting(item.name(), version).orElse(null);
        if (version != null && (entry == null || !claimed.contains(entry.id()))) {
          index
              .read(folder, item.name(), version, entry)
              .map(now -> now.at(index.clock().instant()))
              .filter(now -> states.contains(now.state()) && filter.matches(now))
              .ifPresent(found::add);
        }
      }
    }
    return found;
  }

  Reasons reasons(Set<MessageState> states, Filter filter) throws IOException {
    Reasons reasons = new Reasons();
    forEach(states, filter, reasons::add);
    return reasons;
  }

  QueueCounts counts() throws IOException {
    QueueCounts counts = new QueueCounts(index.clock().instant(), new Reasons(), null);
    index.forEach(EnumSet.allOf(MessageState.class), counts::add);
    return counts;
  }

  private void forEach(Set<MessageState> states, Filter filter, Consumer<StoredMessage> action)
      throws IOException {
    index.forEach(
        states,
        item -> {
          if (filter.matches(item)) {
            action.accept(item);
          }
        });
  }
}
