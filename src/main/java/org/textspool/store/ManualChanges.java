package org.textspool.store;

import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.spool.FileVersion;
import org.textspool.spool.Place;
import org.textspool.store.MessageRow.State;

/**
 * The changes of state that a person makes. Each takes a row that is at rest and was read in this
 * transaction, and returns it in the hand of the node, which then owes its move.
 */
public record ManualChanges(Transaction tx, String node, Instant now) {
  /** The message whose file is still this very one, unless someone has it in hand. */
  public Optional<MessageRow> atRest(Place place, FileName name, FileVersion version)
      throws IOException {
    return new Messages(tx)
        .named(name).stream()
            .filter(row -> row.node() == null && row.state() == State.of(place))
            .filter(row -> row.file().version().equals(version))
            .findFirst();
  }

  public MessageRow hold(MessageRow row, String person) throws IOException {
    return save(row.becoming(State.HELD, "held by " + person, now));
  }

  public MessageRow markSent(MessageRow row) throws IOException {
    new SpentKeys(tx).spendKey(row, SpentKeys.SENT, now);
    return save(row.becoming(State.SENT, "", now));
  }

  /** Its key stays free, unless it may have gone. */
  public MessageRow drop(MessageRow row) throws IOException {
    if (row.past().attempts().inDoubt() > 0) {
      new SpentKeys(tx).spendKey(row, SpentKeys.DROPPED, now);
    }
    return save(row.becoming(State.REMOVED, "", now));
  }

  /**
   * As {@link #drop}, without reading the row, which for many is most of the work. Answers false
   * unless it waits in this very file and cannot have gone.
   */
  public boolean dropWaiting(String id, MessageRow.File file) throws IOException {
    long line =
        tx.first("SELECT line FROM message WHERE id = ?", row -> row.number("line"), id)
            .orElse(-1L);
    boolean dropped =
        line != -1
            && 0
                < tx.update(
                    "UPDATE message SET state = 'removed', revision = revision + 1, node = ?,"
                        + " ended_at = ?, deadline = NULL, line = NULL, kept_by = NULL WHERE id = ?"
                        + " AND name = ? AND size = ? AND modified = ? AND state = 'waiting' AND"
                        + " node IS NULL AND in_doubt = 0",
                    node,
                    now,
                    id,
                    file.name().escaped(),
                    file.version().size(),
                    file.version().modifiedNanos());
    new Lines(tx).advance(dropped && line != 0 ? line : null);
    return dropped;
  }

  /**
   * A file that was corrected is a new message, since an id must never go out with two texts.
   *
   * @param sha256 of the file as it is now; empty if it cannot be read
   * @param gateway the only one that it may then use
   */
  public MessageRow retry(MessageRow row, String sha256, @Nullable String gateway)
      throws IOException {
    if (row.state() == State.WAITING) {
      // Its file is moved all the same, which has a sender read it and plan it anew.
      Past past = row.past().retried(gateway == null ? row.past().boundTo() : gateway, false);
      return save(row.becoming(State.WAITING, "", now).with(past).with(row.plan().unread()));
    }
    MessageRow same =
        sha256.isEmpty() || sha256.equals(row.file().sha256()) ? row : replace(row, sha256);
    Past past = row.state() == State.FAILED ? same.past().unreleased() : same.past();
    return save(
        same.becoming(State.WAITING, "", now)
            .with(past.retried(gateway, row.reason().equals(SpentKeys.CORRECTION)))
            .with(MessageRow.Plan.UNREAD));
  }

  private MessageRow replace(MessageRow row, String sha256) throws IOException {
    MessageRow.File was = row.file();
    MessageRow corrected =
        MessageRow.of(
            UUID.randomUUID().toString(),
            new MessageRow.File(
                was.place(), was.name(), was.version(), sha256, was.version().modifiedNanos()),
            row.facts(),
            MessageRow.Plan.UNREAD,
            "");
    new Messages(tx).delete(row);
    new Messages(tx).add(corrected);
    return corrected;
  }

  private MessageRow save(MessageRow row) throws IOException {
    return new Messages(tx).save(row.inHandOf(node));
  }
}
