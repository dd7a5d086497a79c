package org.textspool.spool;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongHashSet;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.file.PathUtils;
import org.textspool.message.FileName;
import org.textspool.util.Disk;
import org.textspool.util.Sha256;

/**
 * Writes a {@link BackupFile} while the queue's files move.
 *
 * <p>Guarantee: no other user can read any of it, and it gets its name only once it is whole and
 * synced. A file that moves may be in it twice, which {@link RestoredFiles} puts right.
 */
public final class BackupWriter implements Closeable {
  private static final int READ_WHOLE = 1 << 20;

  private final QueueLayout layout;
  private final Path target;
  private final Path drafts;
  private final ZipOutputStream zip;
  private final TarArchiveOutputStream tar;

  /** The hashes of the names, which may be millions. */
  private final LongHashSet added = new LongHashSet();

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
    zip.putNextEntry(new ZipEntry(BackupFile.CONTENT));
    tar = new TarArchiveOutputStream(zip);
    tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
    tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
  }

  /** Where the snapshot of the database is to be made. */
  public Path database() {
    return drafts.resolve("textspool.db");
  }

  /** Adds what is new in the queue. The files of {@code .textspool} itself belong to one place. */
  public void addAll(boolean hiddenFolders) throws IOException {
    add(layout.root());
    addEntries(
        layout.root(),
        name -> !name.equals("lost+found") && (hiddenFolders || !name.startsWith(".")));
  }

  public void addTree(Path path) throws IOException {
    boolean folder = Files.isDirectory(path, NOFOLLOW_LINKS);
    if ((folder || !layout.state().equals(path.getParent())) && add(path) && folder) {
      addEntries(path, name -> true);
    }
  }

  public boolean has(Path file) {
    return added.contains(Sha256.firstLong(nameOf(file)));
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
    tar.close();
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

  private void addEntries(Path folder, Predicate<String> wanted) throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        if (wanted.test(FileName.of(entry).escaped())) {
          addTree(entry);
        }
      }
    } catch (NoSuchFileException e) {
      Logger.getLogger("textspool").log(Level.FINEST, "A folder has gone meanwhile", e);
    }
  }

  /** An entry's own time is too coarse to tell a file's version, so its comment has that. */
  private boolean write(String name, Path found) throws IOException {
    Path path = found.equals(layout.root()) ? found.toRealPath() : found;
    Map<String, Object> facts =
        Files.readAttributes(
            path, "unix:mode,gid,lastModifiedTime,isDirectory,isRegularFile", NOFOLLOW_LINKS);
    boolean folder = Boolean.TRUE.equals(facts.get("isDirectory"));
    if (!folder && !Boolean.TRUE.equals(facts.get("isRegularFile"))) {
      return false;
    }
    FileTime time = (FileTime) requireNonNull(facts.get("lastModifiedTime"));
    TarArchiveEntry entry = new TarArchiveEntry(folder ? name + "/" : name);
    entry.setMode((Integer) requireNonNull(facts.get("mode")));
    entry.setGroupId((Integer) requireNonNull(facts.get("gid")));
    entry.setModTime(time.to(TimeUnit.SECONDS) * 1000);
    entry.addPaxHeader(BackupFile.TIME, time.toString());
    try (SeekableByteChannel file = Files.newByteChannel(path, NOFOLLOW_LINKS)) {
      InputStream content = folder ? InputStream.nullInputStream() : Channels.newInputStream(file);
      // The size comes first, and a producer may be writing.
      byte[] start = content.readNBytes(READ_WHOLE);
      entry.setSize(start.length < READ_WHOLE ? start.length : file.size());
      tar.putArchiveEntry(entry);
      tar.write(start);
      IOUtils.copyLarge(content, tar, 0, entry.getSize() - start.length);
      tar.closeArchiveEntry();
    }
    return added.add(Sha256.firstLong(name));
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
