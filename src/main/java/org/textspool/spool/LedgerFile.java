package org.textspool.spool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.carrotsearch.hppc.LongLongHashMap;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HexFormat;
import java.util.zip.CRC32;
import org.apache.commons.io.input.RandomAccessFileInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file of checksummed ledger lines, in which a key's last line counts. Only each key's place in
 * the file is in memory, so that millions fit the heap. One thread at a time.
 */
final class LedgerFile implements Closeable {
  private static final HexFormat HEX = HexFormat.of();
  private static final int KEY_AT = 9;
  private static final int TIME_AT = 26;
  private static final int TEXT_AT = 43;

  private final LongLongHashMap offsets = new LongLongHashMap();

  /** Not a channel: an interrupt would close that for every worker. */
  private final RandomAccessFile file;

  private long indexed;
  private long lines;

  private interface LineVisitor {
    void visit(String line, long offset) throws IOException;
  }

  LedgerFile(Path path) throws IOException {
    file = new RandomAccessFile(path.toFile(), "rw");
  }

  /** Takes in what any process has appended since the last call. */
  void catchUp(Instant now) throws IOException {
    long length = file.length();
    if (length > indexed) {
      read(indexed, (line, offset) -> index(line, offset, now));
      indexed = length;
    }
  }

  @Nullable String get(long key, Instant now) throws IOException {
    if (!offsets.containsKey(key)) {
      return null;
    }
    String line = linesFrom(offsets.get(key), 256).readLine();
    return valueOf(line).keepUntil().isAfter(now) ? valueOf(line).text() : null;
  }

  /** The file must be caught up. */
  void append(long key, Ledger.Value value, Instant now) throws IOException {
    String line = encode(key, value);
    file.seek(indexed);
    file.write(line.getBytes(ISO_8859_1));
    index(line.substring(1), indexed + 1, now);
    indexed += line.length();
  }

  /** Visits the values that still count. */
  void forEach(Instant now, FileLedger.Visitor visitor) throws IOException {
    read(
        0,
        (line, offset) -> {
          if (offsets.getOrDefault(keyOf(line), -1) == offset && keepUntil(line).isAfter(now)) {
            visitor.visit(keyOf(line), valueOf(line));
          }
        });
  }

  int keys() {
    return offsets.size();
  }

  long[] allKeys() {
    return offsets.keys().toArray();
  }

  long lines() {
    return lines;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** The line break comes first, so that half a line from a crash cannot swallow the next. */
  static String encode(long key, Ledger.Value value) {
    String body =
        String.join(
            " ",
            HEX.toHexDigits(key),
            HEX.toHexDigits(value.keepUntil().toEpochMilli()),
            value.text());
    return "\n" + checksum(body) + " " + body;
  }

  private void index(String line, long offset, Instant now) {
    lines++;
    if (keepUntil(line).isAfter(now)) {
      offsets.put(keyOf(line), offset);
    } else {
      offsets.remove(keyOf(line));
    }
  }

  /** A damaged line is skipped. */
  private void read(long from, LineVisitor visitor) throws IOException {
    BufferedReader text = linesFrom(from, 1 << 13);
    long offset = from;
    for (String line = text.readLine(); line != null; line = text.readLine()) {
      if (line.length() >= TEXT_AT && line.startsWith(checksum(line.substring(KEY_AT)))) {
        visitor.visit(line, offset);
      }
      offset += line.length() + 1;
    }
  }

  private BufferedReader linesFrom(long offset, int buffer) throws IOException {
    file.seek(offset);
    return new BufferedReader(
        new InputStreamReader(
            RandomAccessFileInputStream.builder().setRandomAccessFile(file).get(), ISO_8859_1),
        buffer);
  }

  private static long keyOf(String line) {
    return HexFormat.fromHexDigitsToLong(line, KEY_AT, TIME_AT - 1);
  }

  private static Instant keepUntil(String line) {
    return Instant.ofEpochMilli(HexFormat.fromHexDigitsToLong(line, TIME_AT, TEXT_AT - 1));
  }

  private static Ledger.Value valueOf(String line) {
    return new Ledger.Value(line.substring(TEXT_AT), keepUntil(line));
  }

  private static String checksum(String body) {
    CRC32 crc = new CRC32();
    crc.update(body.getBytes(ISO_8859_1));
    return HEX.toHexDigits((int) crc.getValue());
  }
}
