package org.textspool.spool;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IORunnable;
import org.textspool.message.FileName;
import org.textspool.util.Disk;
import org.textspool.util.Threads;

/**
 * Files that join the queue all or none.
 *
 * <p>Guarantee: they are written to the folder {@code NAME.draft}, and renaming that to {@code
 * NAME.ready} is the commit point. Before it anyone may discard them, which makes the commit fail.
 * After it anyone may publish them, also several at once, and each file arrives once. Assumes that
 * a rename between folders is atomic.
 */
public final class StagedFiles {
  /** After this long without a new file, a draft whose writer cannot be asked counts as left. */
  static final Duration ABANDONED_AFTER = Duration.ofMinutes(10);

  private static final Pattern ENDING = Pattern.compile("\\.(draft|ready|discarded)$");
  private static final int SYNCED_TOGETHER = 1000;
  private static final int SYNCED_BY_A_THREAD = 64;

  private final Enqueuer files;
  private final Path folder;
  private final String name;
  private final Path draft;
  private final Path ready;
  private final List<Path> unsynced = new ArrayList<>();

  public StagedFiles(Enqueuer files, Path folder, String name) {
    this.files = files;
    this.folder = folder;
    this.name = name;
    draft = folder.resolve(name + ".draft");
    ready = folder.resolve(name + ".ready");
  }

  /** Those in a folder that are neither published nor discarded to the end. */
  public static List<StagedFiles> in(Enqueuer files, Path folder) throws IOException {
    return Disk.list(folder).stream()
        .map(entry -> ENDING.matcher(FileName.of(entry).escaped()))
        .filter(Matcher::find)
        .map(entry -> new StagedFiles(files, folder, entry.replaceFirst("")))
        .toList();
  }

  public String name() {
    return name;
  }

  /** Begins a draft with these messages, by their ids, and syncs it. */
  public void write(Map<String, byte[]> messages) throws IOException {
    begin();
    try {
      List<IORunnable> writes = new ArrayList<>();
      messages.forEach(
          (id, content) -> {
            Path file = FileName.forNew(id).in(draft);
            Instant stamp = files.nextStamp();
            writes.add(() -> files.write(file, content, stamp));
            unsynced.add(file);
          });
      Threads.forEach(writes, writes.size() < SYNCED_TOGETHER ? 1 : 2, IORunnable::run);
      sync();
    } catch (IOException e) {
      discard();
      throw e;
    }
  }

  void begin() throws IOException {
    files.share(Files.createDirectory(draft));
  }

  void add(FileName file, byte[] content, Instant modified) throws IOException {
    files.write(file.in(draft), content, modified);
    unsynced.add(file.in(draft));
    if (unsynced.size() == SYNCED_TOGETHER) {
      sync();
    }
  }

  /** Syncing many files at once, after writing them, lets the disk commit them together. */
  void sync() throws IOException {
    Threads.forEach(unsynced, 1 + unsynced.size() / SYNCED_BY_A_THREAD, Disk::sync);
    unsynced.clear();
    Disk.sync(draft);
  }

  /** For a draft that is synced. Fails with {@link NoSuchFileException} if there is none. */
  public void commit() throws IOException {
    Files.move(draft, ready, ATOMIC_MOVE);
  }

  public boolean isDraft() {
    return Files.isDirectory(draft, NOFOLLOW_LINKS);
  }

  /** Whether they are committed, and not yet published to the end. */
  public boolean isReady() {
    return Files.isDirectory(ready, NOFOLLOW_LINKS);
  }

  /** Also true if there is no draft. */
  public boolean isAbandoned(Instant now) {
    return draft.toFile().lastModified() < now.minus(ABANDONED_AFTER).toEpochMilli();
  }

  /** Does nothing unless they are committed. */
  public void publish() throws IOException {
    publish(file -> {});
  }

  /** Moves the oldest first, so that a watcher sees them in their order. */
  void publish(Consumer<FileName> moved) throws IOException {
    if (!isReady()) {
      return;
    }
    // Or a power cut could leave some in the queue, and the rest as a draft.
    Disk.sync(folder);
    for (FileName file : oldestFirst()) {
      if (renamed(file.in(ready), file.in(files.queue()))) {
        moved.accept(file);
      }
    }
    Disk.sync(files.queue());
    Files.deleteIfExists(ready);
  }

  /** Does nothing to files that are committed. */
  public void discard() throws IOException {
    Path discarded = folder.resolve(name + ".discarded");
    do {
      // A producer's link must not have files deleted elsewhere.
      if (Files.isDirectory(discarded, NOFOLLOW_LINKS)) {
        for (Path file : Disk.list(discarded)) {
          Files.deleteIfExists(file);
        }
      }
      Files.deleteIfExists(discarded);
    } while (renamed(draft, discarded));
  }

  private List<FileName> oldestFirst() throws IOException {
    record Stamped(long time, FileName name) {}
    List<Stamped> found = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(ready)) {
      for (Path file : entries) {
        FileVersion.of(file)
            .ifPresent(
                version -> found.add(new Stamped(version.modifiedNanos(), FileName.of(file))));
      }
    } catch (NoSuchFileException publishedByAnother) {
      return List.of();
    }
    found.sort(Comparator.comparingLong(Stamped::time));
    return found.stream().map(Stamped::name).toList();
  }

  /** False if another process has taken it away. */
  private static boolean renamed(Path from, Path to) throws IOException {
    try {
      Files.move(from, to, ATOMIC_MOVE);
      return true;
    } catch (NoSuchFileException e) {
      return false;
    }
  }
}
