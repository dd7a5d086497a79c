package org.textspool.spool;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;
import org.textspool.message.FileName;
import org.textspool.util.Disk;

/**
 * Writes a {@link BackupFile} while the queue's files move.
 *
 * <p>Guarantee: no other user can read any of it, and it gets its name only once it is whole and
 * synced. A file that moves may be in it twice, which {@link RestoredFiles} puts right.
 */
public final class BackupWriter implements Closeable {
  private final QueueLayout layout;
  private final Path target;
  private final Path drafts;
  private final ZipOutputStream zip;
  private final Set<String> added = new HashSet<>();
  private final Set<String> unreadable = new TreeSet<>();

  public BackupWriter(QueueLayout layout, Path target) throws IOException {
    this.layout = layout;
    this.target = target;
    String prefix = "." + target.getFileName() + ".part-";
    for (Path left : Disk.list(target.resolveSibling(""))) {
      if (String.valueOf(left.getFileName()).startsWith(prefix)) {
        FileUtils.deleteQuietly(left.toFile());
      }
    }
    drafts = Files.createTempDirectory(target.resolveSibling(""), prefix);
    Files.createFile(
        draft(),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(draft())));
  }

  /** Where the snapshot of the database is to be made. */
  public Path database() {
    return drafts.resolve("textspool.db");
  }

  /** Adds what is new in the queue. The files of {@code .textspool} itself belong to one place. */
  public void addAll(boolean hiddenFolders) throws IOException {
    add(layout.root());
    for (Path entry : Disk.list(layout.root())) {
      String name = FileName.of(entry).escaped();
      boolean skipped = name.equals("lost+found") || (name.startsWith(".") && !hiddenFolders);
      if (!skipped) {
        addTree(entry);
      }
    }
  }

  public void addTree(Path path) throws IOException {
    boolean folder = Files.isDirectory(path, NOFOLLOW_LINKS);
    if ((folder || !layout.state().equals(path.getParent())) && add(path) && folder) {
      for (Path entry : Disk.list(path)) {
        addTree(entry);
      }
    }
  }

  public boolean has(Path file) {
    return added.contains(nameOf(file));
  }

  /** Answers false if it is not there, is a link or the like, or cannot be read. */
  public boolean add(Path path) throws IOException {
    try {
      return has(path) || write(nameOf(path), path);
    } catch (NoSuchFileException e) {
      return false;
    } catch (AccessDeniedException e) {
      unreadable.add(path.toString());
      return false;
    }
  }

  /** Returns the files that had to be left out, since this user cannot read them. */
  public List<String> finish(Instant takenAt, String queue) throws IOException {
    write(nameOf(layout.database()), database());
    zip.setComment(BackupFile.labelOf(takenAt, queue));
    zip.close();
    BackupFile.seal(draft());
    Files.move(draft(), target, ATOMIC_MOVE);
    Disk.sync(target.resolveSibling(""));
    return List.copyOf(unreadable);
  }

  @Override
  public void close() throws IOException {
    try (zip) {
      PathUtils.deleteDirectory(drafts);
    }
  }

  /** A ZIP entry's own time is too coarse to keep messages in order, so its comment has that. */
  private boolean write(String name, Path found) throws IOException {
    Path path = found.equals(layout.root()) ? found.toRealPath() : found;
    Map<String, Object> facts =
        Files.readAttributes(
            path, "unix:mode,gid,lastModifiedTime,isDirectory,isRegularFile", NOFOLLOW_LINKS);
    boolean folder = Boolean.TRUE.equals(facts.get("isDirectory"));
    if (!folder && !Boolean.TRUE.equals(facts.get("isRegularFile"))) {
      return false;
    } else if (folder && !Files.isReadable(path) && Files.exists(path)) {
      throw new AccessDeniedException(path.toString());
    }
    ZipEntry entry = new ZipEntry(folder ? name + "/" : name);
    entry.setComment(
        "%o %s %s"
            .formatted(
                (Integer) facts.get("mode"), facts.get("gid"), facts.get("lastModifiedTime")));
    try (InputStream content =
        folder ? InputStream.nullInputStream() : Files.newInputStream(path, NOFOLLOW_LINKS)) {
      zip.putNextEntry(entry);
      content.transferTo(zip);
    }
    return added.add(name);
  }

  private String nameOf(Path path) {
    return path.equals(layout.root())
        ? BackupFile.ROOT
        : nameOf(path.resolveSibling("")) + "/" + FileName.of(path).escaped();
  }

  private Path draft() {
    return drafts.resolve("archive");
  }
}
