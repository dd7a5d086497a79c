package org.textspool.search;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import com.carrotsearch.hppc.cursors.LongObjectCursor;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.spool.ImportId;
import org.textspool.store.Campaigns;
import org.textspool.store.QueueSecret;
import org.textspool.store.Transaction;
import org.textspool.util.BadInputException;
import org.textspool.util.Sha256;

/** How a sheet differs from what its campaign has, at one moment. */
public final class CampaignDiff {
  private static final int MOST_NAMED = 100;

  private final Transaction tx;
  private final ImportId id;
  private final LongObjectHashMap<Known> known = new LongObjectHashMap<>();
  private final IntObjectHashMap<Step> steps = new IntObjectHashMap<>();
  private final LongIntHashMap newRowsByKey = new LongIntHashMap();
  private final LongArrayList lost = new LongArrayList();
  private final List<Difference> differences = new ArrayList<>();
  private long added;
  private long changed;
  private long withdrawn;
  private long unchanged;
  private long alreadySent;
  private long rowsBefore;
  private long pendingBefore;
  private long pendingLost;
  private boolean anySent;

  /** The counts are of rows. */
  public record Counts(
      long added, long changed, long withdrawn, long unchanged, long alreadySent) {}

  /**
   * @param change added, changed or withdrawn
   * @param text null for one that is withdrawn
   */
  public record Difference(
      String change,
      @Nullable String to,
      @Nullable String ref,
      @Nullable String text,
      @Nullable Instant sendAt) {}

  /**
   * What is to be stored of a row.
   *
   * @param seen the row's own version, by which a change of the file shows
   * @param queued whether it gets a new message
   */
  public record Step(long hash, long key, long version, long seen, boolean queued) {}

  /**
   * @param atRest its message waits, has failed or is held
   * @param pending it has neither failed nor may have gone, so withdrawing it costs someone a text
   */
  private record Known(
      long key, long version, boolean atRest, boolean went, boolean inFlight, boolean pending) {}

  private CampaignDiff(Transaction tx, ImportId id) {
    this.tx = tx;
    this.id = id;
  }

  /** For a database whose messages are in line with the files. */
  static CampaignDiff of(Transaction tx, ImportId id, CampaignSheet sheet) throws IOException {
    CampaignDiff diff = new CampaignDiff(tx, id);
    diff.load();
    try {
      sheet.read(diff::compare);
    } catch (BadInputException e) {
      throw new IOException(e.reason(), e);
    }
    diff.takeTheRest();
    return diff;
  }

  public Counts counts() {
    return new Counts(added, changed, withdrawn, unchanged, alreadySent);
  }

  /** The first few. A corrected number is here as one added and one withdrawn. */
  public List<Difference> differences() {
    return List.copyOf(differences);
  }

  /** The hashes of the rows that have left the sheet. */
  public long[] lost() {
    return lost.toArray();
  }

  public boolean hasSteps() {
    return !steps.isEmpty();
  }

  /** Null if the row with this number is stored as it should be. */
  public @Nullable Step stepFor(int number) {
    return steps.get(number);
  }

  boolean anySent() {
    return anySent;
  }

  /** What makes this look like a broken export, or like another campaign's. */
  Optional<String> doubt() {
    long rows = added + changed + unchanged + alreadySent;
    boolean shrunk = 2 * rows < rowsBefore;
    boolean another = 2L * lost.size() > rowsBefore && 2 * pendingLost > pendingBefore;
    return (rows == 0 ? withdrawn : pendingLost) > 0 && (shrunk || another)
        ? Optional.of(
            "the sheet has lost %d of its %d rows; to withdraw the %d unsent"
                .formatted(lost.size(), rowsBefore, withdrawn))
        : Optional.empty();
  }

  private void load() throws IOException {
    LongHashSet atRest = new LongHashSet();
    LongHashSet failed = new LongHashSet();
    LongHashSet inFlight = new LongHashSet();
    CampaignQueries.visitMessages(
        tx,
        id,
        (own, tag, state) -> {
          (state.equals("sending") ? inFlight : atRest).add(Sha256.firstLong(tag));
          if (state.equals("failed")) {
            failed.add(Sha256.firstLong(tag));
          }
        });
    new Campaigns(tx)
        .visit(
            id,
            (entry, went) -> {
              Known row =
                  new Known(
                      entry.key(),
                      entry.version(),
                      has(atRest, entry.message()),
                      went != null,
                      has(inFlight, went),
                      went == null
                          && has(atRest, entry.message())
                          && !has(failed, entry.message()));
              known.put(entry.hash(), row);
              rowsBefore += entry.version() == 0 ? 0 : 1;
              pendingBefore += row.pending() ? 1 : 0;
              anySent |= row.went();
            });
  }

  private void compare(CampaignSheet.Row row) throws IOException {
    QueueSecret secret = QueueSecret.of(tx);
    Message message = row.message();
    long hash = secret.number(CampaignSheet.identityOf(message));
    long version = secret.number(row.version()) | 1;
    Known was = known.remove(hash);
    boolean same = was != null && was.version() == version;
    String typedKey = message.dedupKey();
    long key = typedKey == null ? 0 : secret.number(typedKey);
    if (was != null && was.went()) {
      alreadySent++;
      if (!same) {
        // A request in flight may yet be refused, and then the new message takes its place.
        steps.put(row.number(), new Step(hash, key, version, row.version(), was.inFlight()));
      }
    } else if (was != null && was.atRest() && same) {
      unchanged++;
    } else {
      countNew(message, key, was != null && was.atRest());
      steps.put(row.number(), new Step(hash, key, version, row.version(), true));
    }
  }

  private void countNew(Message message, long key, boolean replaces) {
    if (replaces) {
      changed++;
    } else {
      added++;
      newRowsByKey.addTo(key, 1);
    }
    if (differences.size() < MOST_NAMED) {
      differences.add(
          new Difference(
              replaces ? "changed" : "added",
              message.to().address(),
              message.ref(),
              message.text(),
              message.schedule().sendAt()));
    }
  }

  private void takeTheRest() throws IOException {
    for (LongObjectCursor<Known> each : known) {
      Known row = each.value;
      if (row.version() != 0) {
        lost.add(each.key);
      }
      if (row.atRest()) {
        countLost(each.key, row);
      }
    }
    known.release();
  }

  private void countLost(long hash, Known was) throws IOException {
    long key = was.key();
    if (key != 0 && newRowsByKey.get(key) > 0) {
      newRowsByKey.addTo(key, -1);
      added--;
      changed++;
    } else {
      withdrawn++;
      pendingLost += was.pending() ? 1 : 0;
    }
    if (differences.size() < 2 * MOST_NAMED) {
      differences.addAll(
          tx.query(
              "SELECT recipient, ref, send_at FROM campaign_row r JOIN message m ON m.id ="
                  + " r.message WHERE r.campaign = ? AND r.hash = ?",
              row ->
                  new Difference(
                      "withdrawn",
                      row.textOrNull("recipient"),
                      row.textOrNull("ref"),
                      null,
                      row.timeOrNull("send_at")),
              id.name(),
              hash));
    }
  }

  private static boolean has(LongHashSet tags, @Nullable String tag) {
    return tag != null && tags.contains(Sha256.firstLong(tag));
  }
}
