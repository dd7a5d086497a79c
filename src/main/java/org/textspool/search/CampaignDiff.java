package org.textspool.search;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import com.carrotsearch.hppc.cursors.LongObjectCursor;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.spool.ImportId;
import org.textspool.spool.Place;
import org.textspool.store.Campaigns;
import org.textspool.store.QueueSecret;
import org.textspool.store.Transaction;
import org.textspool.util.BadInputException;

/** How a sheet differs from what its campaign has, at one moment. */
public final class CampaignDiff {
  private static final int MOST_NAMED = 100;
  private static final Set<String> AT_REST = Set.of("waiting", "failed", "held");

  private final Transaction tx;
  private final ImportId id;
  private final MessageFiles files;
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

  /** What is to be stored of a row, and whether it gets a new message. */
  public record Step(long hash, long key, long version, boolean queued) {}

  /** The place is where its message waits, has failed or is held. */
  private record Known(
      long key, long version, @Nullable Place place, boolean went, boolean inFlight) {
    /** Whether withdrawing it costs someone a text. */
    boolean pending() {
      return !went && place != null && place != Place.FAILED;
    }
  }

  CampaignDiff(Transaction tx, ImportId id, MessageFiles files) {
    this.files = files;
    this.tx = tx;
    this.id = id;
  }

  /** Takes the folder of each of the campaign's files, by {@link ImportId#hashOf} its tag. */
  CampaignDiff of(CampaignSheet sheet, LongObjectHashMap<Place> unsent) throws IOException {
    new Campaigns(tx)
        .visit(
            id,
            (entry, went, state) ->
                load(entry, went, state, unsent.get(ImportId.hashOf(entry.message()))));
    sheet.read(this::compare);
    for (LongObjectCursor<Known> each : known) {
      if (each.value.version() != 0) {
        lost.add(each.key);
      }
      if (each.value.place() != null) {
        countLost(each.key, each.value);
      }
    }
    known.release();
    return this;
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

  /** Null if the row with this number is stored as it should be. */
  public @Nullable Step takeStep(int number) {
    return steps.remove(number);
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

  /** A file that was listed may have been sent since, which only its message's state shows. */
  private void load(
      Campaigns.Entry entry, @Nullable String went, String state, @Nullable Place place) {
    boolean gone = went != null && went.equals(entry.message()) && !AT_REST.contains(state);
    Known row =
        new Known(
            entry.key(),
            entry.version(),
            gone ? null : place,
            went != null,
            state.equals("sending"));
    known.put(entry.hash(), row);
    rowsBefore += entry.version() == 0 ? 0 : 1;
    pendingBefore += row.pending() ? 1 : 0;
    anySent |= went != null;
  }

  private void compare(CampaignSheet.Row row) throws IOException {
    QueueSecret secret = QueueSecret.of(tx);
    long hash = secret.number(row.identity());
    long version = secret.number(row.version()) | 1;
    Known was = known.remove(hash);
    boolean same = was != null && was.version() == version;
    if (was != null && was.went()) {
      alreadySent++;
      if (!same) {
        // A request in flight may yet be refused, and then the new message takes its place.
        steps.put(row.number(), new Step(hash, was.key(), version, was.inFlight()));
      }
    } else if (was != null && was.place() != null && same) {
      unchanged++;
    } else if (was != null && was.place() != null) {
      changed++;
      queue(row, new Step(hash, was.key(), version, true), "changed");
    } else {
      long key = row.key() == 0 ? 0 : secret.number(row.key());
      added++;
      newRowsByKey.addTo(key, 1);
      queue(row, new Step(hash, key, version, true), "added");
    }
  }

  private void queue(CampaignSheet.Row row, Step step, String change) {
    steps.put(row.number(), step);
    if (differences.size() < MOST_NAMED) {
      describe(change, row.content());
    }
  }

  private void describe(String change, byte[] content) {
    try {
      Message message = files.reader().read(".json", content);
      String text = change.equals("withdrawn") ? null : message.text();
      differences.add(
          new Difference(
              change, message.to().address(), message.ref(), text, message.schedule().sendAt()));
    } catch (BadInputException e) {
      differences.add(new Difference(change, null, null, null, null));
    }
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
      FileName name = FileName.forNew(new Campaigns(tx).messageOf(id, hash));
      describe("withdrawn", files.bytesOf(requireNonNull(was.place()), name));
    }
  }
}
