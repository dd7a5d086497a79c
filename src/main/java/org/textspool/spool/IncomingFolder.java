package org.textspool.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.textspool.message.Reply;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/**
 * The queue's {@code incoming} folder, and the records that give it each reply once. Everything but
 * {@link #locked} and {@link #isUsed} must be called under that lock.
 *
 * <p>Guarantee: a reply is staged, then marked as seen, then renamed into the folder, and each step
 * is synced before the next. So after a crash a reply is unknown, or staged and to be finished, or
 * handed over, whether or not the application has deleted its file since.
 */
public final class IncomingFolder {
  private static final String ENDING = ".json";

  private final QueueLayout layout;
  private final Clock clock;
  private final Path folder;
  private final Path records;
  private final Path staged;
  private final Path seen;
  private final Path parts;

  public IncomingFolder(QueueLayout layout, Clock clock) {
    this.layout = layout;
    this.clock = clock;
    this.folder = layout.root().resolve("incoming");
    this.records = layout.state("incoming");
    this.staged = records.resolve("staged");
    this.seen = records.resolve("seen");
    this.parts = records.resolve("parts");
  }

  /** False for a queue that has never had a reply. */
  public boolean isUsed() {
    return Files.exists(parts);
  }

  public <T> T locked(WriteLock.Work<T> work) throws IOException {
    layout.prepare();
    if (!isUsed()) {
      for (Path made : List.of(staged, seen, parts)) {
        Files.createDirectories(made);
      }
      for (Path changed : List.of(records, layout.state(), layout.root())) {
        Disk.sync(changed);
      }
    }
    return new WriteLock(records.resolve("lock")).holding(work);
  }

  public void stage(Reply reply) throws IOException {
    Path draft = draft(JsonText.pretty(reply::writeTo));
    share(draft);
    commit(draft, staged.resolve(reply.id() + ENDING));
  }

  public Optional<Reply> staged(String id) throws IOException {
    return JsonText.read(staged.resolve(id + ENDING)).map(Reply::from);
  }

  public List<String> stagedIds() throws IOException {
    return namesIn(staged);
  }

  /** Whether a reply, or a part, needs nothing more but perhaps {@link #handOver}. */
  public boolean isSeen(String id) {
    return Files.exists(seen.resolve(id));
  }

  public void markSeen(List<String> ids) throws IOException {
    for (String id : ids) {
      Files.setLastModifiedTime(
          Files.write(seen.resolve(id), new byte[0]), FileTime.from(clock.instant()));
    }
    Disk.sync(seen);
  }

  /** Gives a staged reply to the application. */
  public void handOver(String id) throws IOException {
    if (!Files.isDirectory(folder)) {
      // It is renamed into place, so no kill leaves a folder that the application cannot use.
      Path draft = Files.createDirectories(records.resolve("folder"));
      share(draft);
      commit(draft, folder);
    }
    Files.move(staged.resolve(id + ENDING), folder.resolve(id + ENDING), ATOMIC_MOVE);
    Disk.sync(folder);
  }

  /** The names under which parts wait for the rest of their message. */
  public List<String> waitingParts() throws IOException {
    return namesIn(parts);
  }

  public Optional<JsonObject> parts(String name) throws IOException {
    return JsonText.read(parts.resolve(name + ENDING));
  }

  public void saveParts(String name, String json) throws IOException {
    commit(draft(json), parts.resolve(name + ENDING));
  }

  public void deleteParts(String name) throws IOException {
    Files.deleteIfExists(parts.resolve(name + ENDING));
  }

  /** Needs no lock, which matters since a week's marks can be many. */
  public void forgetSeenBefore(Instant moment) throws IOException {
    try (DirectoryStream<Path> marks = Files.newDirectoryStream(seen)) {
      for (Path mark : marks) {
        if (FileVersion.of(mark).filter(made -> made.modified().isBefore(moment)).isPresent()) {
          Files.deleteIfExists(mark);
        }
      }
    }
  }

  /** There is one draft for all, so a crash leaves at most one behind. */
  private Path draft(String text) throws IOException {
    Path draft = records.resolve("draft");
    Files.deleteIfExists(draft);
    return Files.write(draft, text.getBytes(UTF_8));
  }

  private static void commit(Path draft, Path target) throws IOException {
    Disk.sync(draft);
    Files.move(draft, target, ATOMIC_MOVE);
    Disk.sync(target.resolveSibling(""));
  }

  /** A group that may only drop messages into the queue must still be able to read replies. */
  private void share(Path path) throws IOException {
    new Enqueuer(layout.root(), clock).share(path);
    Set<PosixFilePermission> rights = Files.getPosixFilePermissions(path);
    if (rights.contains(PosixFilePermission.GROUP_WRITE)
        && rights.add(PosixFilePermission.GROUP_READ)) {
      Files.setPosixFilePermissions(path, rights);
    }
  }

  private static List<String> namesIn(Path place) throws IOException {
    return Disk.list(place).stream()
        .map(file -> String.valueOf(file.getFileName()))
        .filter(name -> name.endsWith(ENDING))
        .map(name -> name.substring(0, name.length() - ENDING.length()))
        .toList();
  }
}
