package org.textspool.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The whole lines of one growing file, from an offset on. */
final class FileTail {
  private static final int CHUNK = 32 * 1024;

  private final Path file;
  private final Deque<Ahead> ahead = new ArrayDeque<>();
  private long offset;
  private long size;
  private long sizeBefore;
  private long scanned;

  /** A line that is read but not yet taken, with the offset after it. */
  record Ahead(StoredLine line, Instant time, long end) {}

  FileTail(Path file, long offset) {
    this.file = file;
    this.offset = offset;
    this.scanned = offset;
  }

  long offset() {
    return offset;
  }

  /** Learns how far the file has grown. Opening it is what makes a network file system ask. */
  void look() throws IOException {
    sizeBefore = size;
    try (FileChannel channel = FileChannel.open(file)) {
      size = channel.size();
    } catch (NoSuchFileException e) {
      size = scanned;
    }
    if (size < scanned) {
      // It was replaced, as from a backup. Repeating its events is safe, and skipping is not.
      ahead.clear();
      offset = 0;
      scanned = 0;
    }
  }

  /** The next line as of the last look. */
  @Nullable Ahead peek() throws IOException {
    for (long length = CHUNK; ahead.isEmpty() && scanned < size; length *= 2) {
      read((int) Math.min(length, size - offset));
    }
    return ahead.peek();
  }

  /** Whether the look before the last one saw this line too. */
  boolean wasSeenBefore(Ahead line) {
    return line.end() <= sizeBefore;
  }

  StoredLine take() {
    Ahead taken = ahead.remove();
    offset = taken.end();
    return taken.line();
  }

  private void read(int length) throws IOException {
    byte[] bytes = new byte[length];
    try (RandomAccessFile content = new RandomAccessFile(file.toFile(), "r")) {
      content.seek(offset);
      content.readFully(bytes);
    } catch (IOException e) {
      if (Files.exists(file)) {
        throw e;
      }
      scanned = size;
      return;
    }
    int start = 0;
    for (int at = 0; at < length; at++) {
      if (bytes[at] == '\n') {
        StoredLine line = new StoredLine(new String(bytes, start, at - start, UTF_8));
        start = at + 1;
        ahead.add(new Ahead(line, line.time(), offset + start));
      }
    }
    scanned = offset + length;
  }
}
