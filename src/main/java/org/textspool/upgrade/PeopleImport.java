package org.textspool.upgrade;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.textspool.message.OptOut;
import org.textspool.message.Recipient;
import org.textspool.message.Reply;
import org.textspool.store.OptOutTable;
import org.textspool.store.Outbox;
import org.textspool.store.OwedFiles;
import org.textspool.store.QueueSecret;
import org.textspool.store.ReplyParts;
import org.textspool.store.ReplyTable;
import org.textspool.util.JsonText;

/** What people have said or may do: opt-outs, replies, users and the keys of their requests. */
record PeopleImport(Importer importer) {
  private static final Pattern NUMBER = Pattern.compile("\"number\":\"(\\+?[0-9]+)\"");

  /** Each spelling of a phone had an entry of its own. */
  private static final Comparator<OptOutTable.Standing> STRICTEST_LAST =
      Comparator.comparing(OptOutTable.Standing::inForce)
          .thenComparing(one -> one.change().source().equals(OptOut.OPERATOR))
          .thenComparing(OptOutTable.Standing::statedAt);

  void run() throws IOException {
    Map<String, OptOutTable.Standing> bySpelling = new HashMap<>();
    Importer.lines(
        importer.layout().state("opt-outs.jsonl"),
        line -> {
          if (!importer.parse(line.place(), line.text(), json -> optOut(json, bySpelling))) {
            optOutAnyway(line, bySpelling);
          }
        });
    for (OptOutTable.Standing last : bySpelling.values().stream().sorted(STRICTEST_LAST).toList()) {
      importer.write(tx -> new OptOutTable(tx).put(last));
    }
    replies();
    importer.files(
        "users",
        file ->
            importer.object(
                file,
                user ->
                    importer.update(
                        "INSERT INTO account VALUES (?, ?, ?, '')",
                        Importer.nameOf(file),
                        user.getString("role"),
                        user.getString("sha256"))));
    importer.files(
        "requests/keys",
        file ->
            importer.object(
                file,
                key ->
                    importer.update(
                        "INSERT INTO request_key (hash, request, answer, batch, keep_until) VALUES"
                            + " (?, ?, ?, ?, ?)",
                        importer.keyed(Importer.nameOf(file)),
                        importer.keyed(key.getString("request")),
                        key.getString("answer"),
                        key.getString("batch"),
                        Instant.parse(key.getString("expires")))));
  }

  private void optOut(JsonObject json, Map<String, OptOutTable.Standing> bySpelling)
      throws IOException {
    OptOut change =
        new OptOut(
            new Recipient(json.getString("number")).address(),
            Instant.parse(json.getString("time")),
            json.getString("source"),
            json.getString("reason", ""),
            json.getString("by", ""));
    Instant statedAt = Instant.parse(json.getString("statedAt"));
    String kind = json.getString("change");
    if (!kind.matches("added|removed|noted")) {
      throw new IllegalArgumentException(kind);
    }
    OptOutTable.Standing stated = new OptOutTable.Standing(change, kind.equals("added"), statedAt);
    if (Recipient.spellingsOf(change.number()).size() > 1) {
      bySpelling.merge(change.number(), stated, (old, next) -> after(old, kind, next));
      return;
    }
    importer.write(
        tx -> {
          OptOutTable table = new OptOutTable(tx);
          table.put(
              table.standing(change.number()).map(old -> after(old, kind, stated)).orElse(stated));
        });
  }

  private static OptOutTable.Standing after(
      OptOutTable.Standing old, String kind, OptOutTable.Standing next) {
    return kind.equals("noted")
        ? new OptOutTable.Standing(old.change(), old.inForce(), next.statedAt())
        : next;
  }

  /** The list is deleted afterwards, so nobody may slip through it. */
  private void optOutAnyway(LineReader.Line line, Map<String, OptOutTable.Standing> bySpelling)
      throws IOException {
    List<String> numbers =
        NUMBER.matcher(line.text()).results().map(found -> found.group(1)).toList();
    if (numbers.isEmpty()) {
      throw new IOException(
          line.place()
              + " may be an opt-out, so the upgrade has stopped: mend or remove that line, and try"
              + " again");
    }
    for (String number : numbers) {
      OptOut change =
          new OptOut(number, importer.now(), OptOut.OPERATOR, "its record was damaged", "upgrade");
      OptOutTable.Standing assumed = new OptOutTable.Standing(change, true, Instant.EPOCH);
      if (Recipient.spellingsOf(number).size() > 1) {
        bySpelling.put(number, assumed);
      } else {
        importer.write(tx -> new OptOutTable(tx).put(assumed));
      }
      importer.announce(number + " counts as opted out, since that line names it");
    }
  }

  private void replies() throws IOException {
    for (Path file : importer.dailyFiles("replies")) {
      importer.objects(
          file,
          json -> {
            Reply reply = Reply.from(json);
            importer.write(tx -> new ReplyTable(tx).keep(reply, reply.receivedAt()));
          });
    }
    importer.files(
        "incoming/seen",
        mark -> {
          Instant since = Files.getLastModifiedTime(mark).toInstant();
          importer.write(tx -> new ReplyParts(tx).markSeen(Importer.nameOf(mark), since));
        });
    importer.files("incoming/staged", file -> importer.object(file, this::staged));
    importer.files(
        "incoming/parts",
        file ->
            importer.object(file, json -> parts(Importer.nameOf(file).replace(".json", ""), json)));
  }

  /** Its file is owed. Unless it is marked as seen, so may its event be. */
  private void staged(JsonObject json) throws IOException {
    Reply reply = Reply.from(json);
    importer.write(
        tx -> {
          boolean told = tx.exists("SELECT 1 FROM reply WHERE id = ?", reply.id());
          if (new ReplyParts(tx).markSeen(reply.id(), importer.now()) && !told) {
            // Nothing says whether texts may be kept.
            new ReplyTable(tx).keep(reply.withoutText(), importer.now());
            new Outbox(tx).post("received", importer.now(), reply.withoutText()::writeTo);
          }
          new OwedFiles(tx).add(reply.id(), JsonText.pretty(reply::writeTo));
        });
  }

  private void parts(String name, JsonObject json) throws IOException {
    Reply whole = Reply.from(json);
    Instant since = Instant.parse(json.getString("since"));
    for (JsonObject each : json.getJsonArray("parts").getValuesAs(JsonObject.class)) {
      ReplyParts.Part part =
          new ReplyParts.Part(
              each.getString("id"),
              each.getInt("number"),
              json.getInt("count"),
              whole.withText(each.getString("text"), true),
              json.getBoolean("fromNumber"),
              since);
      importer.write(
          tx -> {
            new ReplyParts(tx).markSeen(part.id(), since);
            // A kill may have come after they were joined.
            if (!tx.exists(
                "SELECT 1 FROM reply_part WHERE id = ?", QueueSecret.of(tx).hex(whole.id()))) {
              new ReplyParts(tx).keep(name, part);
            }
          });
    }
  }
}
