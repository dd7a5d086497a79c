package org.textspool.spool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import jakarta.json.JsonObject;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/**
 * What is known of each message whose receipt is outstanding, in a {@link LedgerFile} of its own.
 * For one process and one thread at a time.
 *
 * <p>Guarantee: changes stay in memory until {@link #commit}, and then survive a power cut. Memory
 * is bounded, since past {@link #MOST_KEYS} the values that were written longest ago are given up.
 */
public final class DeliveryTable implements Closeable {
  /** Their places in the file take 32 MB. */
  public static final int MOST_KEYS = 1_500_000;

  private static final long SPARE_LINES = 50_000;
  private static final Ledger.Value REMOVED = new Ledger.Value("", Instant.EPOCH);

  private final Path path;
  private final Clock clock;
  private final int mostKeys;
  private final Map<Long, Ledger.Value> changes = new LinkedHashMap<>();
  private @Nullable LedgerFile file;
  private long keysWhenRead;

  public DeliveryTable(Path folder, Clock clock, int mostKeys) {
    this.path = folder.resolve("outstanding");
    this.clock = clock;
    this.mostKeys = mostKeys;
  }

  public Optional<JsonObject> get(long key) throws IOException {
    Ledger.Value changed = changes.get(key);
    String text = changed == null ? file().get(key, clock.instant()) : changed.text();
    return text == null || text.isEmpty()
        ? Optional.empty()
        : JsonText.parse(new String(text.getBytes(ISO_8859_1), UTF_8));
  }

  public void put(long key, String json, Instant keepUntil) {
    changes.put(key, new Ledger.Value(new String(json.getBytes(UTF_8), ISO_8859_1), keepUntil));
  }

  public void remove(long key) throws IOException {
    if (file().get(key, clock.instant()) == null) {
      changes.remove(key);
    } else {
      changes.put(key, REMOVED);
    }
  }

  /** As of the last commit, with some whose time is up. */
  public long[] keys() throws IOException {
    return file().allKeys();
  }

  public int uncommitted() {
    return changes.size();
  }

  public void commit() throws IOException {
    if (changes.isEmpty()) {
      return;
    }
    for (Map.Entry<Long, Ledger.Value> change : changes.entrySet()) {
      file().append(change.getKey(), change.getValue(), clock.instant());
    }
    changes.clear();
    Disk.sync(path);
    if (file().keys() > mostKeys || file().lines() > SPARE_LINES + 3 * keysWhenRead) {
      compact(file().keys() > mostKeys ? mostKeys / 4 : 0);
    }
  }

  @Override
  public void close() throws IOException {
    LedgerFile open = file;
    file = null;
    if (open != null) {
      open.close();
    }
  }

  private void compact(int oldestToDrop) throws IOException {
    Path draft = path.resolveSibling("outstanding.new");
    AtomicInteger toDrop = new AtomicInteger(oldestToDrop);
    try (Writer out = Files.newBufferedWriter(draft, ISO_8859_1)) {
      file()
          .forEach(
              clock.instant(),
              (key, value) -> {
                if (toDrop.getAndDecrement() <= 0) {
                  out.write(LedgerFile.encode(key, value));
                }
              });
    }
    Disk.sync(draft);
    Files.move(draft, path, ATOMIC_MOVE);
    Disk.sync(path.resolveSibling(""));
    close();
  }

  private LedgerFile file() throws IOException {
    if (file == null) {
      file = new LedgerFile(path);
      file.catchUp(clock.instant());
      keysWhenRead = file.keys();
    }
    return file;
  }
}
