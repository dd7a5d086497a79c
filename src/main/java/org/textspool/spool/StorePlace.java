package org.textspool.spool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.util.Disk;

/**
 * Where a queue's database is, as marks in its folder have it.
 *
 * @param id what the queue is known by in a database outside its folder, and null for one inside
 * @param file null for a group's database
 */
public record StorePlace(QueueLayout layout, @Nullable String id, @Nullable Path file) {
  public static StorePlace of(QueueLayout layout) throws IOException {
    if (Files.exists(layout.groupMark())) {
      return new StorePlace(layout, linesOf(layout.groupMark(), 1).get(0), null);
    }
    if (Files.exists(fileMark(layout))) {
      List<String> lines = linesOf(fileMark(layout), 2);
      return new StorePlace(layout, lines.get(0), Path.of(lines.get(1)));
    }
    return inside(layout);
  }

  public static StorePlace inside(QueueLayout layout) {
    return new StorePlace(layout, null, layout.database());
  }

  /** Whether the marks still say this, and the queue's own file is still there. */
  public boolean isCurrent() throws IOException {
    return equals(of(layout)) && (id != null || Files.exists(layout.database()));
  }

  /** Makes the marks say this. A group's mark overrules a file's, so it is one step. */
  public void mark() throws IOException {
    if (id != null && file == null) {
      Disk.replace(layout.groupMark(), id + "\n");
    } else if (id != null) {
      Disk.replace(fileMark(layout), id + "\n" + file + "\n");
    } else {
      Files.deleteIfExists(fileMark(layout));
      Files.deleteIfExists(layout.groupMark());
      Disk.sync(layout.state());
    }
  }

  /**
   * The id in a move that has not been finished, which may have left a copy that does not count.
   */
  public Optional<String> moving() throws IOException {
    return Files.exists(moveMark()) ? Optional.of(linesOf(moveMark(), 1).get(0)) : Optional.empty();
  }

  public void beginMove(String outside) throws IOException {
    Disk.replace(moveMark(), outside + "\n");
  }

  /** Deletes the files that the database was in before it came here. */
  public void finishMove() throws IOException {
    if (!Files.exists(moveMark())) {
      return;
    }
    if (file == null && Files.exists(fileMark(layout))) {
      deleteDatabase(Path.of(linesOf(fileMark(layout), 2).get(1)));
      Files.delete(fileMark(layout));
    }
    if (id != null) {
      deleteDatabase(layout.database());
    }
    Disk.sync(layout.state());
    Files.deleteIfExists(moveMark());
  }

  /** The log goes first, since SQLite would apply it to a later file of the same name. */
  public static void deleteDatabase(Path database) throws IOException {
    for (String ending : List.of("-wal", "-shm", "")) {
      Files.deleteIfExists(Path.of(database + ending));
    }
  }

  /** Something that only an earlier use of the queue can have left. */
  public Optional<Path> signOfUse() throws IOException {
    for (Path path : Disk.list(layout.state())) {
      if (needsDatabase(path) && (!Files.isDirectory(path) || !Disk.list(path).isEmpty())) {
        return Optional.of(path);
      }
    }
    return Stream.concat(
            Disk.list(Place.FAILED.in(layout)).stream(), Disk.list(Place.HELD.in(layout)).stream())
        .filter(path -> path.toString().endsWith(".reason"))
        .findFirst();
  }

  /** False for what is written before the database is made, or with no need of one. */
  private static boolean needsDatabase(Path path) {
    return !FileName.of(path)
        .escaped()
        .matches("\\..*|textspool\\.db.*|opening|moving|lock|holder|staging|spill");
  }

  private Path moveMark() {
    return layout.state("moving");
  }

  private static Path fileMark(QueueLayout layout) {
    return layout.state("outside");
  }

  private static List<String> linesOf(Path mark, int count) throws IOException {
    List<String> lines = Files.readAllLines(mark);
    if (lines.size() < count || !lines.get(0).matches(FileName.ID)) {
      throw new IOException(
          mark
              + " is damaged, so nothing is sent. It says where the queue's database is: restore it"
              + " from a backup");
    }
    return lines;
  }
}
