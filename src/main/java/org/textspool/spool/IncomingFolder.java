package org.textspool.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.textspool.message.AnswerIds;
import org.textspool.message.FileName;
import org.textspool.util.Disk;

/** The queue's {@code incoming} folder, and the drafts of its files and of automatic answers. */
public final class IncomingFolder {
  private final Path folder;
  private final Path drafts;
  private final Enqueuer rights;

  public IncomingFolder(QueueLayout layout, Clock clock) throws IOException {
    this.folder = layout.root().resolve("incoming");
    this.drafts = layout.state("reply-drafts");
    this.rights = new Enqueuer(layout.root(), clock);
  }

  /** The reply or answer that a draft was written for. */
  public static String idOf(String draft) {
    return draft.replaceFirst("\\..*", "");
  }

  /** Writes a file under a name that no other writer uses, and gives that once it is synced. */
  public String draft(String id, String content) throws IOException {
    String name = id + "." + UUID.randomUUID();
    Path draft =
        Files.write(Files.createDirectories(drafts).resolve(name), content.getBytes(UTF_8));
    share(draft);
    for (Path changed : List.of(draft, drafts, drafts.resolveSibling(""))) {
      Disk.sync(changed);
    }
    return name;
  }

  /**
   * Gives a draft to the application or the queue for good. One that is gone has been given before.
   */
  public void publish(String name) throws IOException {
    Path draft = drafts.resolve(name);
    String id = idOf(name);
    boolean answer = AnswerIds.isAnswer(id);
    if (!answer) {
      createFolder(name);
    }
    Path file = answer ? FileName.forNew(id).in(rights.queue()) : folder.resolve(id + ".json");
    try {
      Files.move(draft, file, ATOMIC_MOVE);
    } catch (NoSuchFileException e) {
      if (!Files.notExists(draft)) {
        throw e;
      }
    }
    Disk.sync(file.resolveSibling(""));
  }

  public List<String> drafts() throws IOException {
    return Disk.list(drafts).stream().map(file -> String.valueOf(file.getFileName())).toList();
  }

  public void discard(String name) throws IOException {
    Files.deleteIfExists(drafts.resolve(name));
  }

  /** It is renamed into place, so no kill leaves a folder that the application cannot use. */
  private void createFolder(String name) throws IOException {
    if (Files.isDirectory(folder)) {
      return;
    }
    Path draft = Files.createDirectories(drafts.resolve(name + ".folder"));
    try {
      share(draft);
      Files.move(draft, folder, ATOMIC_MOVE);
    } catch (FileSystemException e) {
      if (!Files.isDirectory(folder)) {
        throw new FileSystemException(folder.toString(), null, Disk.cause(e));
      }
    }
    Disk.sync(folder.resolveSibling(""));
  }

  /** A group that may only drop messages into the queue must still be able to read replies. */
  private void share(Path path) throws IOException {
    rights.share(path);
    Set<PosixFilePermission> given = Files.getPosixFilePermissions(path);
    if (given.contains(PosixFilePermission.GROUP_WRITE)
        && given.add(PosixFilePermission.GROUP_READ)) {
      Files.setPosixFilePermissions(path, given);
    }
  }
}
