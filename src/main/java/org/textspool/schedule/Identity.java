package org.textspool.schedule;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.policy.Clearance;
import org.textspool.policy.Planner;
import org.textspool.spool.Claims;
import org.textspool.spool.FileVersion;
import org.textspool.spool.Place;
import org.textspool.spool.QueueLayout;
import org.textspool.store.FileVersions;
import org.textspool.store.MessageRow;
import org.textspool.store.MessageRow.State;
import org.textspool.store.Messages;
import org.textspool.store.Past;
import org.textspool.store.SpentKeys;
import org.textspool.store.Transaction;

/**
 * Decides which message a file is, and stores that.
 *
 * <p>A message is its file's name and content, so a touch, a copy or a move by hand changes nothing
 * about it. Until it is tried it belongs to its producer, and an edit updates it. After that an
 * edit makes a new message, since an id must never go out with two texts.
 *
 * @param planner null for a command, whose rows a sender will read again
 * @param anyOptOuts false spares looking each recipient up
 */
record Identity(
    Transaction tx,
    QueueLayout layout,
    @Nullable Planner planner,
    Instant now,
    boolean anyOptOuts) {

  /** Answers false if a node has that very file in hand, so that it is to be looked at again. */
  boolean store(Found found) throws IOException {
    MessageRow fresh = found.row();
    Messages messages = new Messages(tx);
    if (fresh.state() == State.WAITING
        && fresh.facts().keyHash() == null
        && messages.addIfNew(fresh)) {
      review(fresh);
      return true;
    }
    List<MessageRow> others = candidatesFor(fresh);
    if (others.stream().anyMatch(other -> isOnItsWay(other, fresh.file()))) {
      return false;
    }
    MessageRow known = sameAs(fresh.file(), others);
    if (known == null || isEditedAfterAnAttempt(known, fresh.file())) {
      MessageRow row = isIdTaken(fresh) ? fresh.named(UUID.randomUUID().toString()) : fresh;
      if (known != null) {
        messages.delete(known);
      }
      messages.add(row);
      review(row);
    } else {
      update(known, found);
    }
    return true;
  }

  /** For a name under which no file was found. */
  void withdraw(Place place, FileName name) throws IOException {
    for (MessageRow row : new Messages(tx).named(name)) {
      if (row.file().place() == place && row.state() != State.WITHDRAWN && hasLostItsFile(row)) {
        new Messages(tx).withdraw(row, now);
      }
    }
  }

  /** A file that comes back under the id that has spent its key is another message. */
  private boolean isIdTaken(MessageRow fresh) throws IOException {
    Long key = fresh.facts().keyHash();
    return new Messages(tx).find(fresh.id()).isPresent()
        || (key != null
            && new SpentKeys(tx)
                .since(key, Instant.EPOCH).stream()
                    .anyMatch(spent -> spent.message().equals(fresh.id())));
  }

  private List<MessageRow> candidatesFor(MessageRow fresh) throws IOException {
    List<MessageRow> rows = new ArrayList<>(new Messages(tx).named(fresh.file().name()));
    new Messages(tx).find(fresh.id()).ifPresent(rows::add);
    Long key = fresh.facts().keyHash();
    if (key != null) {
      // A file that was renamed must not be taken for a duplicate of itself.
      rows.addAll(new SpentKeys(tx).lookingLike(key, fresh.file()));
    }
    return rows;
  }

  /**
   * The same text may be queued again under the same name as soon as the first has been claimed.
   */
  private static boolean isOnItsWay(MessageRow row, MessageRow.File file) {
    boolean leaving = row.state() == State.SENDING || row.state().place() == null;
    boolean sameVersion = row.file().version().equals(file.version());
    boolean sameContent = row.file().sha256().equals(file.sha256());
    return row.node() != null
        && (leaving
            ? sameVersion && row.file().name().equals(file.name()) && sameContent
            : sameVersion || sameContent);
  }

  private @Nullable MessageRow sameAs(MessageRow.File file, List<MessageRow> others)
      throws IOException {
    MessageRow moved = null;
    for (MessageRow row : others) {
      if (row.node() == null
          && row.file().place() == file.place()
          && row.file().name().equals(file.name())) {
        return row;
      } else if (row.file().sha256().equals(file.sha256()) && hasLostItsFile(row)) {
        moved = row;
      }
    }
    return moved;
  }

  private static boolean isEditedAfterAnAttempt(MessageRow row, MessageRow.File file) {
    return file.place() == Place.QUEUE
        && row.past().wasTried()
        && !file.sha256().isEmpty()
        && !row.file().sha256().equals(file.sha256());
  }

  private void update(MessageRow known, Found found) throws IOException {
    MessageRow fresh = found.row();
    MessageRow.File file = fresh.file();
    boolean unreadable = file.sha256().isEmpty() && known.past().wasTried();
    boolean edited = !known.file().sha256().equals(file.sha256()) && !unreadable;
    boolean inPlace = known.state() == fresh.state() && known.file().name().equals(file.name());
    if (file.place() == Place.QUEUE && inPlace && !edited && !needsPlan(known, fresh)) {
      if (!known.file().version().equals(file.version())) {
        new FileVersions(tx).touch(known, file.version());
      }
      return;
    }
    MessageRow row = relocated(known, fresh, edited);
    Message message = found.message();
    if (planner != null && message != null && fresh.plan().settings() != 0) {
      row = row.with(planner.plan(message, row, now));
    }
    review(new Messages(tx).save(row));
  }

  private static boolean needsPlan(MessageRow known, MessageRow fresh) {
    return fresh.plan().settings() != 0 && fresh.plan().settings() != known.plan().settings();
  }

  private MessageRow relocated(MessageRow known, MessageRow fresh, boolean edited) {
    MessageRow.File was = known.file();
    MessageRow.File is = fresh.file();
    boolean anew =
        is.place() == Place.QUEUE
            && (edited || (known.state() == State.WITHDRAWN && !known.past().wasTried()));
    if (anew) {
      return new MessageRow(
          known.id(),
          State.WAITING,
          known.revision(),
          null,
          is,
          fresh.facts(),
          fresh.plan(),
          Past.NONE,
          fresh.reason(),
          null);
    }
    MessageRow row =
        known
            .with(
                new MessageRow.File(
                    is.place(), is.name(), is.version(), was.sha256(), was.queuedAt()),
                is.sha256().isEmpty() ? known.facts() : fresh.facts())
            .with(fresh.plan());
    if (was.place() != Place.QUEUE && is.place() == Place.QUEUE) {
      return row.becoming(State.WAITING, "", now).with(known.past().retried(null, false));
    }
    String reason =
        known.past().wasTried() || was.place() != Place.QUEUE ? known.reason() : fresh.reason();
    return row.becoming(fresh.state(), reason, requireNonNullElse(known.endedAt(), now));
  }

  /** What is not to go needs no gateway and no time, so it is dealt with at once. */
  private void review(MessageRow row) throws IOException {
    if (planner == null || row.plan().route().isEmpty() || row.plan().settings() == 0) {
      return;
    }
    Long key = row.facts().keyHash();
    if (key == null && row.plan().repeatHash() == null && !anyOptOuts) {
      return;
    }
    for (MessageRow each : key == null ? List.of(row) : new SpentKeys(tx).routedWith(key)) {
      if (!planner.guard().review(tx, each, now).equals(Clearance.GO)) {
        new Messages(tx).save(each.with(each.plan().withoutRequest()));
      }
    }
  }

  /** A claimed file comes back only after a write, and none can come between these two looks. */
  private boolean hasLostItsFile(MessageRow row) throws IOException {
    return row.node() == null
        && FileVersion.of(row.file().in(layout)).isEmpty()
        && Claims.holderOf(layout, row.id(), row.file().name()).isEmpty();
  }
}
