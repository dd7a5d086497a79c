package org.textspool.search;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.textspool.spool.MessageState;
import org.textspool.spool.QueueStore;
import org.textspool.util.Disk;
import org.textspool.util.Sha256;

/**
 * Where a queue's index is, and from what size on it is worth having.
 *
 * @param reading the settings that reading a message depends on; each set has rows of its own
 * @param smallFiles a folder with no more files is simply read
 * @param sweptFiles a folder with no more files is swept for each command, changed or not
 * @param smallHistory a history of no more bytes is simply read
 */
public record IndexPlace(
    QueueStore store,
    String reading,
    int smallFiles,
    int sweptFiles,
    long smallHistory,
    int blockBytes) {
  /** To be raised when the tables change, or what a message file is read as. */
  private static final int FORM = 2;

  /** How long the sign of an {@link IndexKeeper} counts, should its process be killed. */
  private static final Duration LEASE = Duration.ofSeconds(30);

  private static final Duration ABANDONED = Duration.ofDays(7);

  public static IndexPlace of(QueueStore store, String reading) {
    return new IndexPlace(store, reading, 2000, 20_000, 2 << 20, 128 << 10);
  }

  Path files() {
    return store
        .indexFolder()
        .resolve("files-" + HexFormat.of().toHexDigits(Sha256.firstLong(FORM + reading)) + ".db");
  }

  Path history() {
    return store.indexFolder().resolve("history-" + FORM + ".db");
  }

  /** Only the queue's own user keeps an index: what another left there could lock that one out. */
  boolean isUsable() throws IOException {
    Path state = store.layout().state();
    return Files.isWritable(state)
        && (!"root".equals(System.getProperty("user.name"))
            || Files.getOwner(state).getName().equals("root"));
  }

  Set<Folder> largeFolders(Set<MessageState> states) throws IOException {
    Set<Folder> large = EnumSet.noneOf(Folder.class);
    for (Folder folder : Folder.values()) {
      if (folder.holdsAnyOf(states) && folder.hasMoreThan(smallFiles, store.layout())) {
        large.add(folder);
      }
    }
    return large;
  }

  boolean isLarge(List<HistoryFile> history) {
    return history.stream().mapToLong(HistoryFile::size).sum() > smallHistory;
  }

  boolean isKept(Instant now) {
    Instant sign = Instant.ofEpochMilli(keeperSign().toFile().lastModified());
    return Duration.between(sign, now).abs().compareTo(LEASE) < 0;
  }

  void markKept(Instant now) throws IOException {
    Files.setLastModifiedTime(Files.write(keeperSign(), new byte[0]), FileTime.from(now));
  }

  void markUnkept() throws IOException {
    Files.deleteIfExists(keeperSign());
  }

  /** Removes a part that is no longer needed, since it would keep numbers and refs for ever. */
  void discard(Path part) throws IOException {
    if (Files.exists(part) && isUsable()) {
      IndexFile.delete(part);
    }
  }

  /** Removes what other settings or releases left long ago. */
  void discardAbandoned(Instant now) throws IOException {
    for (Path part : Disk.list(store.indexFolder())) {
      if (part.toString().endsWith(".db")
          && !part.equals(files())
          && !part.equals(history())
          && part.toFile().lastModified() < now.minus(ABANDONED).toEpochMilli()) {
        IndexFile.delete(part);
      }
    }
  }

  private Path keeperSign() {
    return files().resolveSibling(files().getFileName() + ".kept");
  }
}
