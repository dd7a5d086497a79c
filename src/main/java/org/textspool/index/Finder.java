package org.textspool.index;

import java.io.IOException;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Consumer;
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
