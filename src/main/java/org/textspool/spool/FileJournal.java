package org.textspool.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/**
 * The journal as an append-only file of checksummed lines, where a message's last line counts.
 *
 * <p>Guarantee: an entry is kept once its line is whole. A damaged line is skipped, which leaves
 * the message in its previous state: at worst in doubt. Forgetting writes nothing, so that no power
 * cut can keep the end of an entry and undo the deletion of its file; compaction drops forgotten
 * entries after it has synced those deletions. Assumes an honest fsync and an atomic rename.
 */
public final class FileJournal implements Journal {
  private static final String FILE = "journal";
  private static final int CHECKSUM_LENGTH = 8;
  private static final long SPARE_LINES = 40_000;

  private final QueueLayout layout;
  private final JournalIndex index;

  /** Taken before this object's own lock, so that appends go on during a sync. */
  private final Object syncLock = new Object();

  /** Not a channel: an interrupt would close that for every worker. */
  private volatile FileOutputStream out;

  private volatile long recorded;
  private long synced;
  private long linesInFile;
  private @Nullable IOException failure;

  /** The caller must hold the queue's lock. */
  public FileJournal(QueueLayout layout) throws IOException {
    this.layout = layout;
    this.index = read(layout);
    this.out = rewrite();
  }

  /** The entries as of now, with some that are forgotten. Needs no lock and changes nothing. */
  public static JournalIndex read(QueueLayout layout) throws IOException {
    JournalIndex index = new JournalIndex();
    try (BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(Files.newInputStream(layout.state(FILE)), UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        decode(line).ifPresent(index::put);
      }
      return index;
    } catch (NoSuchFileException e) {
      return index;
    }
  }

  @Override
  public void record(JournalEntry entry) throws IOException {
    byte[] line = encode(entry);
    synchronized (this) {
      if (failure != null) {
        // The failed write may have left half a line, which would swallow this one.
        throw failure;
      }
      try {
        out.write(line);
      } catch (IOException e) {
        failure = new FileSystemException(layout.state(FILE).toString(), null, Disk.cause(e));
        throw failure;
      }
      index.put(entry);
      linesInFile++;
      recorded = recorded + 1;
    }
  }

  /** Workers that wait here together share one fsync. */
  @Override
  public void sync() throws IOException {
    long needed = recorded;
    synchronized (syncLock) {
      if (synced < needed) {
        long covered = recorded;
        syncFolders();
        out.getFD().sync();
        synced = covered;
      }
    }
  }

  @Override
  public synchronized void forget(String id) {
    index.remove(id);
  }

  @Override
  public synchronized void forgetIfStill(JournalEntry entry) {
    index.find(entry.id()).filter(entry::equals).ifPresent(same -> index.remove(same.id()));
  }

  @Override
  public Optional<JournalEntry> find(String id) {
    return index.find(id);
  }

  @Override
  public Optional<JournalEntry> waiting(FileName name, FileVersion version) {
    return index.waiting(name, version);
  }

  @Override
  public List<JournalEntry> entries() {
    return index.entries();
  }

  @Override
  public void maintain() throws IOException {
    sync();
    compactIfOver(SPARE_LINES + 2L * index.size());
  }

  @Override
  public void close() throws IOException {
    try {
      compactIfOver(index.size());
      sync();
    } finally {
      out.close();
    }
  }

  private void compactIfOver(long lines) throws IOException {
    synchronized (syncLock) {
      synchronized (this) {
        if (linesInFile > lines && failure == null) {
          FileOutputStream old = out;
          out = rewrite();
          synced = recorded;
          old.close();
        }
      }
    }
  }

  private FileOutputStream rewrite() throws IOException {
    syncFolders();
    List<JournalEntry> entries = index.entries();
    Path draft = layout.state(FILE + ".new");
    FileOutputStream fresh = new FileOutputStream(draft.toFile());
    try {
      OutputStream buffered = new BufferedOutputStream(fresh);
      for (JournalEntry entry : entries) {
        buffered.write(encode(entry));
      }
      buffered.flush();
      fresh.getFD().sync();
      Files.move(draft, layout.state(FILE), ATOMIC_MOVE);
      Disk.sync(layout.state());
    } catch (IOException e) {
      fresh.close();
      failure = e;
      throw e;
    }
    linesInFile = entries.size();
    return fresh;
  }

  private void syncFolders() throws IOException {
    Disk.sync(layout.claimed());
    Disk.sync(layout.root());
  }

  private static byte[] encode(JournalEntry entry) {
    String json = entry.toJson();
    return (checksum(json) + " " + json + "\n").getBytes(UTF_8);
  }

  private static Optional<JournalEntry> decode(String line) {
    String json = line.substring(Math.min(line.length(), CHECKSUM_LENGTH + 1));
    return line.startsWith(checksum(json))
        ? JsonText.parse(json).map(JournalEntry::from)
        : Optional.empty();
  }

  private static String checksum(String json) {
    CRC32 crc = new CRC32();
    crc.update(json.getBytes(UTF_8));
    return HexFormat.of().toHexDigits((int) crc.getValue());
  }
}
