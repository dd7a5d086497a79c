package org.textspool.spool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOBiConsumer;
import org.textspool.message.FileName;
import org.textspool.util.Disk;
import org.textspool.util.Sha256;

/**
 * A backup: a queue's folder, with names escaped as in {@link FileName}, as a tar file in a ZIP
 * archive. A ZIP entry for each file would take memory for each. It ends in a comment with its
 * time, the queue's id, and the SHA-256 of all the bytes before that.
 */
public record BackupFile(Path file, Instant takenAt, String queue, String sha256) {
  static final String ROOT = "queue";
  static final String CONTENT = "queue.tar";
  static final String TIME = "comment";

  /** To be raised with each migration, so that no release restores what it could not open. */
  private static final int FORMAT = 1;

  private static final int HASH = 64;
  private static final Pattern LABEL =
      Pattern.compile(
          "textspool backup (\\d{1,4}) (\\d{1,15}) (" + FileName.ID + ") ([0-9a-f]{64})\\z");

  /** Reads all of it, and fails unless it is just as it was written. */
  public static BackupFile verified(Path file) throws IOException {
    if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
      throw new IOException(file + " is no file");
    }
    Matcher label = labelIn(file);
    if (!label.find()) {
      throw new IOException(file + " is no backup of textspool's, or has been cut short");
    } else if (!label.group(4).equals(hashOf(file))) {
      throw new IOException(file + " is damaged: use another backup");
    } else if (Integer.parseInt(label.group(1)) > FORMAT) {
      throw new IOException(file + " was written by a later release: upgrade textspool");
    }
    return new BackupFile(
        file, Instant.ofEpochMilli(Long.parseLong(label.group(2))), label.group(3), label.group(4));
  }

  /** Whether nothing but an earlier backup would be lost by writing one here. */
  public static boolean mayReplace(Path file) throws IOException {
    return Files.notExists(file, NOFOLLOW_LINKS)
        || (Files.isRegularFile(file, NOFOLLOW_LINKS)
            && (Files.size(file) == 0 || labelIn(file).find()));
  }

  /** Replaces what an earlier try has left. All is synced on return. */
  public void extractTo(QueueLayout layout) throws IOException {
    StorePlace.deleteDatabase(layout.database());
    visit((entry, content) -> extract(entry, content, pathOf(entry, layout)));
    visit((entry, content) -> Disk.sync(pathOf(entry, layout)));
  }

  static String labelOf(Instant takenAt, String queue) {
    return "textspool backup "
        + FORMAT
        + " "
        + takenAt.toEpochMilli()
        + " "
        + queue
        + " "
        + "0".repeat(HASH);
  }

  /** Puts the hash in its place. */
  static void seal(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.position(channel.size() - HASH);
      Channels.newOutputStream(channel).write(hashOf(file).getBytes(UTF_8));
      channel.force(true);
    }
  }

  private void visit(IOBiConsumer<TarArchiveEntry, InputStream> action) throws IOException {
    try (ZipFile zip = new ZipFile(file.toFile());
        TarArchiveInputStream tar =
            new TarArchiveInputStream(
                new BufferedInputStream(zip.getInputStream(zip.getEntry(CONTENT))))) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        action.accept(entry, tar);
      }
    }
  }

  private static void extract(TarArchiveEntry entry, InputStream content, Path path)
      throws IOException {
    int mode = entry.getMode();
    int group = (int) entry.getLongGroupId();
    if (entry.isDirectory()) {
      setRights(Files.createDirectories(path), (mode & 03777) | 0700, group);
      return;
    }
    Files.createDirectories(path.resolveSibling(""));
    Files.deleteIfExists(path);
    try (OutputStream out = Files.newOutputStream(path, StandardOpenOption.CREATE_NEW)) {
      setRights(path, (mode & 0666) | 0600, group);
      content.transferTo(out);
    }
    Files.setLastModifiedTime(path, FileTime.from(Instant.parse(entry.getExtraPaxHeader(TIME))));
  }

  /** The rights of a group that this user is not in go to no other group. */
  private static void setRights(Path path, int mode, int group) throws IOException {
    try {
      Files.setAttribute(path, "unix:gid", group);
      Files.setAttribute(path, "unix:mode", mode);
    } catch (FileSystemException e) {
      // The queue's own folder may be another user's, whose rights then stay as they are.
      if (!Files.isDirectory(path.resolve(".textspool"))
          || Files.getOwner(path).equals(Files.getOwner(path.resolve(".textspool")))) {
        Files.setAttribute(path, "unix:mode", mode & ~0070);
      }
    }
  }

  private Path pathOf(TarArchiveEntry entry, QueueLayout layout) throws IOException {
    Path path = layout.root();
    for (String name : entry.getName().substring(ROOT.length()).split("/", 0)) {
      path = name.isEmpty() ? path : new FileName(name).in(path);
    }
    if (!path.normalize().startsWith(layout.root().normalize())) {
      throw new IOException(file + " names a file outside the queue");
    }
    return path;
  }

  private static Matcher labelIn(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      in.skipNBytes(Math.max(0, Files.size(file) - 200));
      return LABEL.matcher(new String(in.readAllBytes(), ISO_8859_1));
    }
  }

  private static String hashOf(Path file) throws IOException {
    MessageDigest digest = Sha256.newDigest();
    try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
      IOUtils.skipFully(in, Files.size(file) - HASH);
    }
    return HexFormat.of().formatHex(digest.digest());
  }
}
