package org.textspool.upgrade;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.events.HistoryPolicy;
import org.textspool.events.MessageEvent;
import org.textspool.format.MessageReader;
import org.textspool.message.Attempts;
import org.textspool.message.FileName;
import org.textspool.message.LockOwner;
import org.textspool.message.Message;
import org.textspool.message.Teams;
import org.textspool.spool.Claim;
import org.textspool.spool.DeadLetterFolder;
import org.textspool.spool.FileVersion;
import org.textspool.spool.Place;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.ReasonFile;
import org.textspool.store.Attempt;
import org.textspool.store.Events;
import org.textspool.store.MessageRow;
import org.textspool.store.MessageRow.State;
import org.textspool.store.Messages;
import org.textspool.store.Nodes;
import org.textspool.store.Past;
import org.textspool.store.Transaction;
import org.textspool.util.BadInputException;
import org.textspool.util.Sha256;

/**
 * Gives a row to each file that has a past: in the journal, in a request to retry, or in a reason
 * file.
 */
final class MessageImport {
  private static final Pattern CLUE = Pattern.compile("(?<=\"name\":\")[^\"]+|[0-9a-f]{64}");

  private final Importer importer;
  private final MessageReader reader;
  private final HistoryPolicy history;
  private final QueueLayout layout;
  private final Map<String, Claim> claims = new TreeMap<>();

  /** The names and hashes that can still be read in damaged lines. */
  private final Set<String> clues = new HashSet<>();

  private boolean damaged;

  /** A file as a message without a past, and what it says. */
  private record Read(MessageRow row, @Nullable Message message) {}

  MessageImport(Importer importer, MessageReader reader, HistoryPolicy history) {
    this.importer = importer;
    this.reader = reader;
    this.history = history;
    this.layout = importer.layout();
  }

  void run(@Nullable OldGroup group) throws IOException {
    new OldClaims(layout).claims().forEach(claim -> claims.put(claim.id(), claim));
    if (group == null) {
      Importer.lines(
          layout.state("journal"),
          line -> journal(line.place(), LineReader.checked(line.text()), line.text()));
    } else {
      group.visit(
          "textspool_attempt",
          row ->
              journal("the journal's row " + row.text("id"), row.text("entry"), row.text("entry")));
    }
    importer.files("amendments", file -> importer.object(file, json -> entry(json, true)));
    for (Claim claim : claims.values()) {
      for (Read file : read(claim.id(), Place.QUEUE, claim.name())) {
        importer.write(tx -> finishClaim(file, tx));
      }
    }
    for (Place place : List.of(Place.FAILED, Place.HELD)) {
      Importer.files(place.in(layout), file -> shelved(place, FileName.of(file)));
    }
    if (damaged) {
      holdWhatMayHaveGone();
    }
    LockOwner owner = new LockOwner(OldClaims.NODE, "run", "", 0, "", importer.now());
    importer.write(
        tx -> {
          new Nodes(tx).join(owner, claims.size());
          new Nodes(tx).evict(owner.token());
        });
  }

  private boolean journal(String place, String checked, String raw) throws IOException {
    if (!importer.parse(place, checked, json -> entry(json, false))) {
      damaged = true;
      CLUE.matcher(raw).results().forEach(clue -> clues.add(clue.group()));
    }
    return true;
  }

  /** A message's last entry counts. Those of files that have long gone were never removed. */
  private void entry(JsonObject json, boolean isRetry) throws IOException {
    OldEntry entry = new OldEntry(json);
    String id = json.getString("id");
    boolean claimed = claims.containsKey(id);
    List<MessageRow> rows =
        read(id, Place.QUEUE, entry.name()).stream()
            .map(Read::row)
            .filter(file -> claimed || entry.isOf(file))
            .map(file -> entry.rowOf(file, claimed))
            .toList();
    int requests = Attempts.from(json).requests();
    importer.write(
        tx -> {
          if (!isRetry
              || !tx.exists(
                  "SELECT 1 FROM message WHERE id = ? AND (state <> 'waiting' OR requests > ?)",
                  id,
                  requests)) {
            tx.update("DELETE FROM message WHERE id = ?", id);
            for (MessageRow row : rows) {
              if (claimed || makeRoom(row, tx)) {
                new Messages(tx).add(row);
              }
            }
          }
        });
  }

  /**
   * Of the entries for a name, the one with the file's own time goes before one for a like file.
   */
  private static boolean makeRoom(MessageRow row, Transaction tx) throws IOException {
    String others = " FROM message WHERE name = ? AND node IS NULL";
    if (row.file().queuedAt() == row.file().version().modifiedNanos()) {
      tx.update("DELETE" + others, row.file().name().escaped());
    }
    return !tx.exists("SELECT 1" + others, row.file().name().escaped());
  }

  /** The history may be a step ahead of the journal, or a step behind it. */
  private void finishClaim(Read file, Transaction tx) throws IOException {
    Messages messages = new Messages(tx);
    if (messages.find(file.row().id()).isEmpty()) {
      messages.add(file.row().inHandOf(OldClaims.NODE));
    }
    MessageRow row = messages.find(file.row().id()).orElseThrow();
    Attempt last = row.past().last();
    MessageEvent end =
        tx.first(
                "SELECT * FROM event WHERE message = ? AND (kind = 'sent' OR time >= ? AND kind IN"
                    + " ('failed', 'held', 'duplicate', 'retried')) ORDER BY kind = 'sent' DESC,"
                    + " seq DESC",
                Events::read,
                row.id(),
                last == null ? Instant.EPOCH : last.time())
            .orElse(null);
    if (end != null && end.kind() != Event.RETRIED) {
      State state =
          end.kind() == Event.DUPLICATE ? State.REMOVED : State.valueOf(end.kind().name());
      messages.save(row.becoming(state, end.reason(), end.time()));
    } else if (last != null && row.state() == State.SENT) {
      Message message =
          file.message() == null ? null : file.message().fitted(row.past().attempts().fit());
      new Events(tx, history)
          .add(
              row.event(Event.SENT, last.time(), message, row.facts().sender())
                  .in(last.execution())
                  .through(
                      new MessageEvent.Request(
                          row.past().attempts().requests(),
                          last.gateway(),
                          last.gatewayId(),
                          last.terms().asked(),
                          null,
                          false)));
    }
  }

  private void shelved(Place place, FileName name) throws IOException {
    ReasonFile why = new DeadLetterFolder(place.in(layout)).reason(name).orElse(null);
    if (why == null || claims.containsKey(why.id())) {
      return;
    }
    Attempt doubt = OldEntry.doubtOf(layout, why.id());
    for (Read read : read(why.id(), place, name)) {
      MessageRow.File file = read.row().file();
      MessageRow row =
          read.row()
              .becoming(State.of(place), why.reason(), why.time())
              .with(
                  new MessageRow.File(place, name, file.version(), why.sha256(), file.queuedAt()),
                  read.row().facts());
      importer.write(
          tx -> {
            tx.update("DELETE FROM message WHERE id = ?", why.id());
            new Messages(tx)
                .add(
                    row.with(
                        new Past(
                            why.attempts(),
                            doubt,
                            null,
                            null,
                            OldEntry.bindingOf(why, tx),
                            false,
                            false)));
          });
    }
  }

  /**
   * Any claimed file may have been in flight, and so may a waiting one that a damaged line names.
   */
  private void holdWhatMayHaveGone() throws IOException {
    for (String id : claims.keySet()) {
      importer.write(tx -> hold(id, tx));
    }
    Importer.files(
        layout.root(),
        path -> {
          for (Read read : read(UUID.randomUUID().toString(), Place.QUEUE, FileName.of(path))) {
            MessageRow.File file = read.row().file();
            if (clues.contains(file.name().escaped()) || clues.contains(file.sha256())) {
              importer.write(
                  tx -> {
                    new Messages(tx).addIfNew(read.row());
                    for (MessageRow row : new Messages(tx).named(file.name())) {
                      hold(row.id(), tx);
                    }
                  });
            }
          }
        });
    importer.announce("the messages that the damage may concern will be held as in doubt");
  }

  private void hold(String id, Transaction tx) throws IOException {
    tx.update(
        "UPDATE message SET state = 'sending', result = 'sending', node = ?, policy = 'hold',"
            + " doubt_wait = 0, left_at = coalesce(left_at, ?), requests = CASE requests WHEN 0"
            + " THEN 1 ELSE requests END WHERE id = ? AND state IN ('waiting', 'sending')",
        OldClaims.NODE,
        importer.now(),
        id);
  }

  /**
   * None if there is no such file. One that is claimed under this id goes before one of this name.
   */
  private List<Read> read(String id, Place place, FileName name) throws IOException {
    Claim claim = claims.get(id);
    FileName called = claim == null ? name : claim.name();
    Path path = claim == null ? name.in(place.in(layout)) : claim.path();
    FileVersion version = FileVersion.of(path).orElse(null);
    if (version == null) {
      return List.of();
    }
    byte[] content =
        Files.isReadable(path) ? QueueFolder.read(path, MessageReader.MAX_BYTES) : null;
    Message message = content == null ? null : parse(called, content);
    MessageRow.File file =
        new MessageRow.File(
            place,
            called,
            version,
            content == null ? "" : Sha256.hex(content),
            version.modifiedNanos());
    return List.of(
        new Read(
            MessageRow.of(
                id,
                file,
                message == null ? MessageRow.Facts.none(Teams.NONE) : MessageRow.Facts.of(message),
                MessageRow.Plan.UNREAD,
                ""),
            message));
  }

  /** The sender reads it again, under its own settings. */
  private @Nullable Message parse(FileName name, byte[] content) {
    try {
      return reader.read(name.original().toString(), content);
    } catch (BadInputException e) {
      return null;
    }
  }
}
