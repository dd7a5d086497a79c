package org.textspool.store;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.textspool.events.Event;
import org.textspool.message.FileName;
import org.textspool.spool.FileVersion;
import org.textspool.spool.Place;

/** Which version of which file the rows describe, so that only what has changed is read. */
public record FileVersions(Transaction tx) {
  /** How many names one question takes. */
  public static final int AT_ONCE = 256;

  private static final int FEW = 8;
  private static final String AT_REST = " AND node IS NULL AND state <> 'withdrawn'";

  /** The plan is the hash of the settings under which it was read. */
  public record Known(FileVersion version, long plan) {}

  /** For the files that are at rest in this folder. */
  public Map<FileName, Known> of(Place place, List<FileName> names) throws IOException {
    // Two lengths of statement serve for all, so that they stay prepared.
    Object[] values = new Object[(names.size() <= FEW ? FEW : AT_ONCE) + 1];
    Arrays.setAll(values, i -> i < names.size() ? names.get(i).escaped() : "");
    values[values.length - 1] = place.label();
    Map<FileName, Known> known = new HashMap<>();
    tx.visit(
        "SELECT name, size, modified, plan FROM message WHERE name IN (?"
            + ", ?".repeat(values.length - 2)
            + ") AND folder = ?"
            + AT_REST,
        row -> {
          known.put(
              new FileName(row.text("name")),
              new Known(
                  new FileVersion(row.number("size"), row.number("modified")), row.number("plan")));
          return true;
        },
        values);
    return known;
  }

  /** The files that should be at rest in this folder, and fail the test. */
  public List<FileName> namesExcept(Place place, Predicate<FileName> seen, int most)
      throws IOException {
    List<FileName> names = new ArrayList<>();
    // Naming the state lets an index spare failed/ and held/ a pass over the whole backlog.
    String shelved = place == Place.QUEUE ? "" : " AND state = '" + place.label() + "'";
    tx.visit(
        "SELECT name FROM message WHERE folder = ?" + AT_REST + shelved,
        row -> {
          FileName name = new FileName(row.text("name"));
          return seen.test(name) || (names.add(name) && names.size() < most);
        },
        place.label());
    return names;
  }

  /** For a file whose content is as it was. */
  public void touch(MessageRow row, FileVersion version) throws IOException {
    tx.update(
        "UPDATE message SET size = ?, modified = ?, revision = revision + 1 WHERE id = ?",
        version.size(),
        version.modifiedNanos(),
        row.id());
  }

  /** Those whose move is owed by a node that no recovery would find. */
  public List<MessageRow> orphans() throws IOException {
    return tx.query(
        "SELECT * FROM message WHERE node IS NOT NULL AND node NOT IN (SELECT token FROM node)",
        MessageColumns::read);
  }

  /** Whether a message with this id has been sent, and its file deleted. */
  public boolean isOver(String id) throws IOException {
    return !tx.exists("SELECT 1 FROM message WHERE id = ?", id)
        && tx.exists("SELECT 1 FROM event WHERE message = ? AND kind = ?", id, Event.SENT.label());
  }
}
