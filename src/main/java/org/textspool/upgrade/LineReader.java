package org.textspool.upgrade;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** The lines of a file that are not empty, whatever bytes they hold. */
final class LineReader implements Closeable {
  private final Path file;
  private final BufferedReader reader;
  private long number;
  private long offset;

  /**
   * @param offset of its first byte
   */
  record Line(Path file, long number, long offset, String text) {
    String place() {
      return "line " + number + " of " + file;
    }
  }

  LineReader(Path file) throws IOException {
    this.file = file;
    // One character for each byte, so that lengths are offsets.
    this.reader = Files.newBufferedReader(file, ISO_8859_1);
  }

  @Nullable Line next() throws IOException {
    for (String raw = reader.readLine(); raw != null; raw = reader.readLine()) {
      Line line = new Line(file, ++number, offset, new String(raw.getBytes(ISO_8859_1), UTF_8));
      offset += raw.length() + 1;
      if (!raw.isEmpty()) {
        return line;
      }
    }
    return null;
  }

  /** What follows the checksum in a line of the journal or the ledger; empty if that is wrong. */
  static String checked(String line) {
    String body = line.substring(Math.min(line.length(), 9));
    CRC32 crc = new CRC32();
    crc.update(body.getBytes(UTF_8));
    return line.startsWith(HexFormat.of().toHexDigits((int) crc.getValue())) ? body : "";
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
