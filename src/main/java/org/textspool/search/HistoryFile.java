package org.textspool.search;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.textspool.spool.QueueLayout;
import org.textspool.util.Disk;
import org.textspool.util.Sha256;

/** One day's file of the history, as long as it was when it was listed. */
record HistoryFile(Path path, LocalDate day, long size, Instant modified, String inode) {
  private static final Pattern DAILY = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(\\..+)?\\.jsonl");
  private static final int CHUNK = 1 << 20;
  private static final int LONGEST_LINE = 1 << 22;
  private static final int SEAL_BYTES = 256;

  static List<HistoryFile> in(QueueLayout layout) throws IOException {
    List<HistoryFile> files = new ArrayList<>();
    for (Path path : Disk.list(layout.state("history"))) {
      Matcher name = DAILY.matcher(String.valueOf(path.getFileName()));
      try {
        if (name.matches()) {
          BasicFileAttributes found = Files.readAttributes(path, BasicFileAttributes.class);
          files.add(
              new HistoryFile(
                  path,
                  LocalDate.parse(name.group(1)),
                  found.size(),
                  found.lastModifiedTime().toInstant(),
                  String.valueOf(found.fileKey())));
        }
      } catch (NoSuchFileException expired) {
        // It was deleted after the folder had been listed.
      }
    }
    return files;
  }

  String name() {
    return String.valueOf(path.getFileName());
  }

  /** Stays the same while the file only grows beyond that end. */
  long seal(long end) throws IOException {
    long start = Math.max(0, end - SEAL_BYTES);
    return Sha256.firstLong(inode + new String(read(start, (int) (end - start)), ISO_8859_1));
  }

  /**
   * Where the last line ends that lies within so many bytes, or else the first; the start if none.
   */
  long endOfLines(long start, int bytes) throws IOException {
    for (int most = bytes; most < LONGEST_LINE; most *= 2) {
      byte[] chunk = read(start, (int) Math.min(most, size - start));
      for (int end = chunk.length; end > 0; end--) {
        if (chunk[end - 1] == '\n') {
          return start + end;
        }
      }
      if (chunk.length < most) {
        return start;
      }
    }
    // A power cut can leave a long run of zeros.
    return start + LONGEST_LINE / 2;
  }

  /**
   * @param roughly a cheap test on a line's text, which spares parsing the others
   */
  void forEach(long start, long end, Predicate<String> roughly, Consumer<HistoryEntry> action)
      throws IOException {
    String name = name();
    for (long from = start; from < end; ) {
      long to = end - from <= CHUNK ? end : Math.min(end, endOfLines(from, CHUNK));
      to = to == from ? end : to;
      byte[] chunk = read(from, (int) (to - from));
      // One character for each byte, so that places are offsets.
      String bytes = new String(chunk, ISO_8859_1);
      for (int at = 0; at < chunk.length; ) {
        int newline = bytes.indexOf('\n', at);
        int stop = newline < 0 ? chunk.length : newline;
        String line = new String(chunk, at, stop - at, UTF_8);
        if (roughly.test(line)) {
          HistoryEntry.parse(line, name, from + at).ifPresent(action);
        }
        at = stop + 1;
      }
      from = to;
    }
  }

  /** Less if the file has shrunk or expired meanwhile. */
  private byte[] read(long start, int length) throws IOException {
    try (SeekableByteChannel file = Files.newByteChannel(path)) {
      ByteBuffer content = ByteBuffer.allocate(length);
      IOUtils.read(file.position(start), content);
      return content.hasRemaining()
          ? Arrays.copyOf(content.array(), content.position())
          : content.array();
    } catch (NoSuchFileException e) {
      return new byte[0];
    }
  }
}
