package org.textspool.spool;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.textspool.util.Disk;

/**
 * Holds callbacks while the database is away, a file for each. Needs no lock.
 *
 * <p>Guarantee: a text survives a power cut once {@link #add} has returned, and is never seen in
 * part. Assumes an honest fsync.
 */
public final class SpillFolder {
  private static final String DRAFT = ".tmp";
  private static final Duration LONGEST_WRITE = Duration.ofMinutes(10);

  private final Path folder;

  public SpillFolder(QueueLayout layout) {
    this.folder = layout.state("spill");
  }

  public void add(Instant time, String text) throws IOException {
    String name = time.toEpochMilli() + "-" + UUID.randomUUID();
    Path draft = Files.createDirectories(folder).resolve(name + DRAFT);
    try {
      Disk.sync(Files.writeString(draft, text));
      Files.move(draft, folder.resolve(name + ".json"), ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
    Disk.sync(folder);
    Disk.sync(folder.resolveSibling(""));
  }

  /** The oldest first. Cheap enough to be asked before every attempt. */
  public List<Path> waiting() throws IOException {
    return folder.toFile().exists()
        ? Disk.list(folder).stream().filter(file -> !file.toString().endsWith(DRAFT)).toList()
        : List.of();
  }

  /** Deletes what a killed process had not finished, and so never acknowledged. */
  public void deleteOldDrafts(Instant now) throws IOException {
    long limit = now.minus(LONGEST_WRITE).toEpochMilli();
    for (Path file : Disk.list(folder)) {
      if (file.toString().endsWith(DRAFT) && file.toFile().lastModified() < limit) {
        Files.deleteIfExists(file);
      }
    }
  }
}
