package org.textspool.spool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.LongLongHashMap;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32;
import org.apache.commons.io.input.RandomAccessFileInputStream;
import org.textspool.message.FileName;
import org.textspool.util.JsonText;
import org.textspool.util.Sha256;

/**
 * A file of checksummed journal lines, in which a message's last line counts. One thread at a time.
 *
 * <p>Only the entries of messages on their way are in memory. Of those that wait, just the place in
 * the file is, so that a million deferred messages fit the heap.
 */
final class JournalFile implements JournalView {
  private static final int CHECKSUM_LENGTH = 8;

  private final Map<String, JournalEntry> onTheirWay = new HashMap<>();
  private final LongLongHashMap offsetById = new LongLongHashMap();
  private final LongLongHashMap offsetByFile = new LongLongHashMap();

  /** Not a channel: an interrupt would close that for every worker. */
  private final RandomAccessFile file;

  private long length;
  private long lines;

  private JournalFile(RandomAccessFile file) {
    this.file = file;
  }

  static JournalFile create(Path path) throws IOException {
    Files.deleteIfExists(path);
    return new JournalFile(new RandomAccessFile(path.toFile(), "rw"));
  }

  /** For reading only. A damaged line is skipped. */
  static JournalFile open(Path path) throws IOException {
    JournalFile journal = new JournalFile(new RandomAccessFile(path.toFile(), "r"));
    try {
      journal.index();
      return journal;
    } catch (IOException | RuntimeException e) {
      journal.close();
      throw e;
    }
  }

  void append(JournalEntry entry, byte[] line) throws IOException {
    file.write(line);
    length += line.length;
    put(entry, length - line.length);
  }

  void forget(String id) throws IOException {
    JournalEntry old =
        onTheirWay.remove(id) != null || offsetById.isEmpty() ? null : find(id).orElse(null);
    if (old != null) {
      long offset = offsetById.remove(key(id));
      long fileKey = key(old.name(), old.content().version());
      if (offsetByFile.get(fileKey) == offset) {
        offsetByFile.remove(fileKey);
      }
    }
  }

  @Override
  public Optional<JournalEntry> find(String id) throws IOException {
    JournalEntry entry = onTheirWay.get(id);
    return entry != null || offsetById.isEmpty()
        ? Optional.ofNullable(entry)
        : read(offsetById, key(id)).filter(found -> found.id().equals(id));
  }

  @Override
  public Optional<JournalEntry> waiting(FileName name, FileVersion version) throws IOException {
    return offsetByFile.isEmpty()
        ? Optional.empty()
        : read(offsetByFile, key(name, version)).filter(found -> found.name().equals(name));
  }

  List<JournalEntry> onTheirWay() {
    return List.copyOf(onTheirWay.values());
  }

  /** Handles for {@link #waiting(long)}, which stay good through a compaction. */
  long[] waitingKeys() {
    return offsetById.keys().toArray();
  }

  Optional<JournalEntry> waiting(long key) throws IOException {
    return read(offsetById, key);
  }

  void copyTo(JournalFile other) throws IOException {
    for (JournalEntry entry : onTheirWay.values()) {
      other.append(entry, encode(entry));
    }
    for (long key : waitingKeys()) {
      JournalEntry entry = waiting(key).orElse(null);
      if (entry != null) {
        other.append(entry, encode(entry));
      }
    }
  }

  int entries() {
    return onTheirWay.size() + offsetById.size();
  }

  long lines() {
    return lines;
  }

  void sync() throws IOException {
    file.getFD().sync();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  static byte[] encode(JournalEntry entry) {
    String json = entry.toJson();
    return (checksum(json) + " " + json + "\n").getBytes(UTF_8);
  }

  private void index() throws IOException {
    // One character for each byte, so that lengths are offsets.
    BufferedReader text = lines(ISO_8859_1, 1 << 16);
    for (String line = text.readLine(); line != null; line = text.readLine()) {
      JournalEntry entry = decode(new String(line.getBytes(ISO_8859_1), UTF_8)).orElse(null);
      if (entry != null) {
        put(entry, length);
      }
      length += line.length() + 1;
    }
  }

  /** Through the one descriptor, since a compaction may replace the file at any moment. */
  private BufferedReader lines(Charset charset, int buffer) throws IOException {
    return new BufferedReader(
        new InputStreamReader(
            RandomAccessFileInputStream.builder().setRandomAccessFile(file).get(), charset),
        buffer);
  }

  private void put(JournalEntry entry, long offset) throws IOException {
    forget(entry.id());
    lines++;
    if (entry.isWaiting()) {
      offsetById.put(key(entry.id()), offset);
      offsetByFile.put(key(entry.name(), entry.content().version()), offset);
    } else {
      onTheirWay.put(entry.id(), entry);
    }
  }

  private Optional<JournalEntry> read(LongLongHashMap offsets, long key) throws IOException {
    if (!offsets.containsKey(key)) {
      return Optional.empty();
    }
    long position = file.getFilePointer();
    try {
      file.seek(offsets.get(key));
      return decode(lines(UTF_8, 1024).readLine());
    } finally {
      file.seek(position);
    }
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

  private static long key(FileName name, FileVersion version) {
    return key(version.size() + "/" + version.modifiedNanos() + "/" + name.escaped());
  }

  private static long key(String text) {
    return Sha256.firstLong(text);
  }
}
