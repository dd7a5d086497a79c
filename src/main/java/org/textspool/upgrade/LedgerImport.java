package org.textspool.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.LongHashSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Set;
import org.apache.commons.io.input.ReversedLinesFileReader;
import org.jspecify.annotations.Nullable;
import org.textspool.store.Allowances;
import org.textspool.store.SpentKeys;
import org.textspool.store.Transaction;
import org.textspool.util.Sha256;

/** Keys and limits. The ledger has them under hashes, so only a value's form tells what it is. */
final class LedgerImport {
  /** No day has this many segments, and no moment is this close to 1970. */
  private static final int DIGITS_OF_A_TIME = 13;

  private final Importer importer;
  private final Set<Long> released = new HashSet<>();

  /** Is given the value that counts for each key. */
  interface Visitor {
    void visit(long key, Instant keepUntil, String text) throws IOException;
  }

  LedgerImport(Importer importer) {
    this.importer = importer;
  }

  void run(@Nullable OldGroup group) throws IOException {
    if (group == null) {
      read(importer, "ledger", this::take);
    } else {
      group.visit(
          "textspool_ledger",
          row -> {
            take(row.number("key"), row.time("keep_until"), row.text("value"));
            return true;
          });
    }
    for (String id :
        importer.read(
            tx ->
                tx.query(
                    "SELECT id FROM message WHERE key_hash IS NOT NULL", row -> row.text("id")))) {
      if (released.contains(Sha256.firstLong("released\n" + id))) {
        importer.update("UPDATE message SET released = 1 WHERE id = ?", id);
      }
    }
  }

  /** A key's last line counts, so the file is read from its end. */
  static void read(Importer importer, String name, Visitor visitor) throws IOException {
    Path file = importer.layout().state(name);
    if (!Files.exists(file)) {
      return;
    }
    LongHashSet seen = new LongHashSet();
    try (ReversedLinesFileReader lines =
        ReversedLinesFileReader.builder().setPath(file).setCharset(UTF_8).get()) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        String[] words = LineReader.checked(line).split(" ", 3);
        if (words.length == 3) {
          long key = HexFormat.fromHexDigitsToLong(words[0]);
          Instant keepUntil = Instant.ofEpochMilli(HexFormat.fromHexDigitsToLong(words[1]));
          if (seen.add(key) && !words[2].isEmpty()) {
            visitor.visit(key, keepUntil, words[2]);
          }
        } else if (!line.isEmpty()) {
          importer.announce("a line of " + file + " is damaged");
        }
      }
    }
  }

  private void take(long key, Instant keepUntil, String text) throws IOException {
    String[] words = text.split(" ", -1);
    if (text.equals("released")) {
      released.add(key);
    } else if (text.startsWith("P")) {
      importer.write(tx -> new SpentKeys(tx).setDedupFor(Duration.parse(text)));
    } else if (words[0].matches("[0-9]+")) {
      for (String word : words) {
        long number = Long.parseLong(word);
        boolean isTime = word.length() >= DIGITS_OF_A_TIME;
        importer.write(
            tx ->
                new Allowances(tx)
                    .spend(
                        key,
                        Instant.ofEpochMilli(isTime ? number : 0),
                        isTime ? 1 : number,
                        keepUntil));
      }
    } else if (!text.isEmpty()) {
      importer.write(
          tx -> {
            if (words.length == 3) {
              repeat(key, keepUntil, words, tx);
            } else {
              dedupKey(key, keepUntil, words, tx);
            }
          });
    }
  }

  /** The state, the id and the time. A text that was about to go counts if it was tried. */
  private static void repeat(long key, Instant keepUntil, String[] words, Transaction tx)
      throws IOException {
    if (!words[0].equals("SENDING")
        || tx.exists(
            "SELECT 1 FROM message WHERE id = ? AND state IN ('sending', 'sent')", words[1])) {
      String fate = words[0].equals("SENT") ? SpentKeys.SENT : SpentKeys.IN_DOUBT;
      Instant since = Instant.parse(words[2]);
      new SpentKeys(tx)
          .spend(
              key,
              new SpentKeys.Spent(0, fate, words[1]),
              since,
              Duration.between(since, keepUntil));
    }
  }

  /**
   * The state, the id, three words about the file, the text, a text that went before a correction,
   * and the time. A message that is still on disk holds its key by its own row.
   */
  private static void dedupKey(long key, Instant keepUntil, String[] words, Transaction tx)
      throws IOException {
    String id = words[1];
    long text = Long.parseLong(words[5], Character.MAX_RADIX);
    long earlier = Long.parseLong(words[6], Character.MAX_RADIX);
    Instant since = Instant.ofEpochMilli(Long.parseLong(words[7], Character.MAX_RADIX));
    Duration span = Duration.between(since, keepUntil);
    tx.update(
        "UPDATE message SET key_hash = ?, text_hash = ? WHERE id = ? AND key_hash IS NULL",
        key,
        text,
        id);
    boolean sent =
        words[0].equals("SENT")
            || tx.exists("SELECT 1 FROM message WHERE id = ? AND state = 'sent'", id);
    if (sent || words[0].equals("DROPPED")) {
      new SpentKeys(tx)
          .spend(
              key,
              new SpentKeys.Spent(text, sent ? SpentKeys.SENT : SpentKeys.DROPPED, id),
              since,
              span);
    }
    if (earlier != 0) {
      new SpentKeys(tx).spend(key, new SpentKeys.Spent(earlier, SpentKeys.SENT, ""), since, span);
    }
  }
}
