package org.textspool.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.textspool.message.Receipt;
import org.textspool.util.Disk;
import org.textspool.util.SharedSync;

/**
 * Every receipt as it came, in {@link DailyFiles} of each machine's own. Needs no lock, and is safe
 * for all threads at once.
 *
 * <p>Guarantee: receipts survive a power cut once {@link #append} has returned. Calls that overlap
 * share one sync. Assumes an honest fsync.
 */
public final class ReceiptLog implements Closeable {
  public static final String FOLDER = "receipts";
  public static final Duration KEPT = Duration.ofDays(7);

  /** Lines are only roughly in the order of time, since a writer may be slow or its clock off. */
  private static final Duration DISORDER = Duration.ofSeconds(30);

  private static final int NEAR_ENOUGH = 1 << 16;

  private final Path folder;
  private final Clock clock;
  private final DailyFiles files;
  private final Map<Path, SharedSync> syncs = new HashMap<>();

  public ReceiptLog(Path state, Clock clock, String writer) {
    this.folder = state.resolve(FOLDER);
    this.clock = clock;
    this.files = new DailyFiles(folder, clock, writer);
  }

  public List<StoredReceipt> append(String gateway, List<Receipt> receipts) throws IOException {
    Instant now = clock.instant();
    List<StoredReceipt> lines =
        receipts.stream().map(receipt -> new StoredReceipt(now, gateway, receipt)).toList();
    if (!lines.isEmpty()) {
      String text = lines.stream().map(StoredReceipt::toJson).collect(Collectors.joining("\n"));
      syncOf(files.append(text)).sync();
    }
    return lines;
  }

  /** The receipts with this id of ours, from about that time on. Reads little that is older. */
  public List<StoredReceipt> find(String id, Instant since) throws IOException {
    Instant from = since.minus(DISORDER);
    LocalDate firstDay = LocalDate.ofInstant(from, ZoneOffset.UTC);
    List<StoredReceipt> found = new ArrayList<>();
    for (Path file : Disk.list(folder)) {
      if (DailyFiles.dayOf(file).filter(day -> !day.isBefore(firstDay)).isPresent()) {
        try (InputStream in = Files.newInputStream(file)) {
          in.skipNBytes(offsetBefore(from, file));
          BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8));
          for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            if (HistoryLine.idIn(line).equals(id)) {
              StoredReceipt.parse(line).ifPresent(found::add);
            }
          }
        }
      }
    }
    return found;
  }

  public void deleteOld() throws IOException {
    LocalDate firstDay = LocalDate.ofInstant(clock.instant().minus(KEPT), ZoneOffset.UTC);
    for (Path file : Disk.list(folder)) {
      if (DailyFiles.dayOf(file).filter(firstDay::isAfter).isPresent()) {
        Files.deleteIfExists(file);
      }
    }
  }

  @Override
  public void close() throws IOException {
    files.close();
  }

  private synchronized SharedSync syncOf(Path file) throws IOException {
    SharedSync sync = syncs.get(file);
    if (sync == null) {
      // The file may be new, and its folder too.
      Disk.sync(folder);
      Disk.sync(folder.resolveSibling(""));
      sync = new SharedSync(file);
      syncs.clear();
      syncs.put(file, sync);
    }
    return sync;
  }

  /** A binary search. The offset may be within a line, which is then an earlier one. */
  private static long offsetBefore(Instant time, Path file) throws IOException {
    try (RandomAccessFile content = new RandomAccessFile(file.toFile(), "r")) {
      long low = 0;
      for (long high = content.length(); high - low > NEAR_ENOUGH; ) {
        long middle = (low + high) / 2;
        content.seek(middle);
        content.readLine();
        Instant written = new StoredLine(requireNonNullElse(content.readLine(), "")).time();
        if (written.isAfter(Instant.EPOCH) && written.isBefore(time)) {
          low = middle;
        } else {
          high = middle;
        }
      }
      return low;
    }
  }
}
