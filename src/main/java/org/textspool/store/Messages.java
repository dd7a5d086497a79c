package org.textspool.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Attempts;
import org.textspool.message.FileName;
import org.textspool.spool.Place;
import org.textspool.store.MessageRow.State;

/**
 * Every change of a message's state.
 *
 * <p>A change that moves the file names a node, and is committed before the move. The move is then
 * owed, and {@link #arrived} or {@link #forget} ends that once it is on disk for good. So after any
 * crash, a row that is {@code sending} is in doubt, and any other with a node says what is left to
 * do.
 */
public record Messages(Transaction tx) {
  public Optional<MessageRow> find(String id) throws IOException {
    return tx.first("SELECT * FROM message WHERE id = ?", MessageColumns::read, id);
  }

  /** In any folder and state. */
  public List<MessageRow> named(FileName name) throws IOException {
    return tx.query("SELECT * FROM message WHERE name = ?", MessageColumns::read, name.escaped());
  }

  public List<MessageRow> inHandOf(String node) throws IOException {
    return tx.query("SELECT * FROM message WHERE node = ?", MessageColumns::read, node);
  }

  /** For a waiting message with no past. Answers false if another has its id or its name. */
  public boolean addIfNew(MessageRow row) throws IOException {
    return !tx.exists("SELECT 1 FROM message WHERE name = ?", row.file().name().escaped())
        && insert(row);
  }

  public void add(MessageRow row) throws IOException {
    if (!insert(row.becoming(State.WAITING, "", Instant.EPOCH))) {
      throw new IllegalArgumentException("the id is taken: " + row.id());
    }
    save(row);
  }

  /**
   * For a row that was read in this transaction. Whatever kept it back is looked at afresh.
   *
   * @return the row as it is stored now
   */
  public MessageRow save(MessageRow changed) throws IOException {
    MessageRow row = changed.revised();
    Long line = lineOf(row.id());
    List<@Nullable Object> values = MessageColumns.values(row);
    MessageColumns.addPast(values, row.past());
    values.add(row.id());
    tx.update(MessageColumns.UPDATE, values.toArray());
    new Lines(tx).advance(line);
    return row;
  }

  /**
   * Records that a request is about to leave. Answers false if the message is no longer as the node
   * has read it, or is paused, or the node is no longer a member.
   */
  public boolean beginAttempt(MessageRow leaving) throws IOException {
    Attempt attempt = requireNonNull(leaving.past().last());
    Attempts attempts = leaving.past().attempts();
    return !new Pauses(tx).covers(attempt.gateway(), leaving.facts().team())
        && 0
            < tx.update(
                """
                UPDATE message SET state = 'sending', revision = revision + 1, node = ?, due = 0,
                  line_rank = -1, modified = ?, requests = ?, transliterated = ?, cut_to = ?, result = 'sending',
                  left_at = ?, execution = ?, gateway = ?, gateway_id = NULL, policy = ?,
                  receipt_asked = ?, doubt_wait = ?
                WHERE id = ? AND revision = ? AND state = 'waiting' AND node IS NULL AND confirmed = 0
                  AND EXISTS (SELECT 1 FROM node n WHERE n.token = ? AND n.evicted = 0)\
                """,
                leaving.node(),
                leaving.file().version().modifiedNanos(),
                attempts.requests(),
                Columns.transliterationOf(attempts.fit()),
                attempts.fit().cutTo(),
                attempt.time(),
                attempt.execution(),
                attempt.gateway(),
                attempt.policy().label(),
                attempt.terms().asked(),
                attempt.terms().doubtWait(),
                leaving.id(),
                leaving.revision(),
                leaving.node());
  }

  /** Records that the gateway took it. Answers false if recovery has put it in doubt meanwhile. */
  public boolean markSent(MessageRow leaving, Instant now) throws IOException {
    return 0
        < tx.update(
            "UPDATE message SET state = 'sent', ended_at = ?, line = NULL"
                + " WHERE id = ? AND state = 'sending' AND node = ?",
            now,
            leaving.id(),
            leaving.node());
  }

  /**
   * Notes that a gateway has a message that is in doubt or in flight. It is not tried again, and
   * the sender settles it as sent. For any other message nothing changes.
   */
  public void confirm(String id, String gateway, @Nullable String gatewayId) throws IOException {
    tx.update(
        "UPDATE message SET confirmed = 1, gateway = ?, gateway_id = ?,"
            + " result = coalesce(result, 'in-doubt'), policy = coalesce(policy, 'hold')"
            + " WHERE id = ? AND confirmed = 0 AND (state = 'sending' OR in_doubt > 0)",
        gateway,
        gatewayId,
        id);
  }

  /** Those that are to be settled as sent. */
  public List<MessageRow> confirmed() throws IOException {
    return tx.query(
        "SELECT * FROM message WHERE in_doubt > 0 AND confirmed = 1 AND node IS NULL"
            + " AND state <> 'withdrawn' LIMIT 1000",
        MessageColumns::read);
  }

  /**
   * For a node that has claimed a file and makes no request. The row then says where the file is to
   * go, which a person may have decided meanwhile. Empty if the file is not this message's.
   */
  public Optional<MessageRow> take(String id, String sha256, String node) throws IOException {
    MessageRow row = find(id).orElse(null);
    if (row == null || row.state() == State.SENDING || row.state() == State.SENT) {
      return Optional.empty();
    }
    boolean same = row.file().sha256().equals(sha256);
    if (!same && (row.node() != null || row.state().place() != Place.QUEUE)) {
      return Optional.empty();
    }
    MessageRow back =
        row.state() == State.WITHDRAWN
            ? row.becoming(State.WAITING, row.reason(), Instant.EPOCH).with(MessageRow.Plan.UNREAD)
            : row;
    return Optional.of(save((same ? back : back.with(back.plan().unread())).inHandOf(node)));
  }

  /** Leaves a move to the node that has the file. */
  public void handOver(MessageRow row, String holder) throws IOException {
    tx.update(
        "UPDATE message SET node = ? WHERE id = ? AND node = ?", holder, row.id(), row.node());
  }

  /**
   * The file has come to rest where it belongs. Any other that had that place has gone. Does
   * nothing if a worker has taken the move over meanwhile.
   */
  public void arrived(MessageRow row, Place place, FileName name) throws IOException {
    int own =
        tx.update(
            "UPDATE message SET node = NULL, folder = ?, name = ? WHERE id = ? AND node = ?",
            place.label(),
            name.escaped(),
            row.id(),
            row.node());
    for (MessageRow other : own == 0 ? List.<MessageRow>of() : named(name)) {
      if (!other.id().equals(row.id()) && other.node() == null && other.file().place() == place) {
        delete(other);
      }
    }
  }

  /** The file has been deleted, or was nowhere to be found. */
  public void forget(MessageRow row) throws IOException {
    tx.update("DELETE FROM message WHERE id = ? AND node = ?", row.id(), row.node());
    if (row.state() == State.WAITING) {
      new Lines(tx).advance(row.plan().line());
    }
  }

  /**
   * For a file that someone has taken away. If it has a past, its row stays for a while, so that
   * the file is the same message if it comes back, and keeps its key if it may have gone.
   */
  public void withdraw(MessageRow row, Instant now) throws IOException {
    if (row.state() == State.WAITING && row.past().wasTried()) {
      save(row.becoming(State.WITHDRAWN, row.reason(), now));
    } else {
      delete(row);
    }
  }

  public void delete(MessageRow row) throws IOException {
    tx.update("DELETE FROM message WHERE id = ?", row.id());
    new Lines(tx).advance(row.plan().line());
  }

  public void pruneWithdrawn(Instant now, Duration dedupFor) throws IOException {
    tx.update(
        "DELETE FROM message WHERE state = 'withdrawn' AND ended_at < ?"
            + " AND (key_hash IS NULL OR in_doubt = 0 OR ended_at < ?)",
        now.minus(Duration.ofHours(1)),
        now.minus(dedupFor));
  }

  private boolean insert(MessageRow row) throws IOException {
    List<@Nullable Object> values = MessageColumns.values(row);
    values.add(row.id());
    return tx.update(MessageColumns.INSERT, values.toArray()) > 0;
  }

  private @Nullable Long lineOf(String id) throws IOException {
    long line = tx.number("SELECT line FROM message WHERE id = ?", id);
    return line == 0 ? null : line;
  }
}
