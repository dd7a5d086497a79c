package org.textspool.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.JsonObject;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/**
 * A folder of JSON Lines, with one file for each UTC day and writer.
 *
 * <p>Guarantee: a line is one append, so processes on one machine can share a file, and it survives
 * a kill once {@link #append} has returned. A line torn by a power cut or a full disk spoils no
 * other. Appends from several machines would mix on a network file system, so each has own files.
 */
final class DailyFiles implements Closeable {
  private static final Pattern DAILY = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(\\..+)?\\.jsonl");

  private final Path folder;
  private final Clock clock;
  private final String suffix;
  private @Nullable FileOutputStream out;
  private LocalDate day = LocalDate.MIN;
  private Path today;
  private boolean unsynced;

  DailyFiles(Path folder, Clock clock, String writer) {
    this.folder = folder;
    this.clock = clock;
    this.today = folder;
    this.suffix = (writer.isEmpty() ? "" : "." + writer) + ".jsonl";
  }

  /** Empty for a file that is none of these. */
  static Optional<LocalDate> dayOf(Path file) {
    Matcher name = DAILY.matcher(String.valueOf(file.getFileName()));
    return name.matches() ? Optional.of(LocalDate.parse(name.group(1))) : Optional.empty();
  }

  /** Answers which file has it. */
  Path append(String line) throws IOException {
    byte[] bytes = (line + "\n").getBytes(UTF_8);
    synchronized (this) {
      try {
        todaysFile().write(bytes);
        unsynced = true;
        return today;
      } catch (IOException e) {
        close();
        throw new FileSystemException(folder.toString(), null, Disk.cause(e));
      }
    }
  }

  void read(LocalDate since, Predicate<String> roughly, Consumer<JsonObject> action)
      throws IOException {
    for (Path file : Disk.list(folder)) {
      if (dayOf(file).filter(written -> !written.isBefore(since)).isPresent()) {
        try (BufferedReader lines =
            new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
          for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            if (roughly.test(line)) {
              JsonText.parse(line).ifPresent(action);
            }
          }
        }
      }
    }
  }

  /** Makes what is new survive a power cut, without holding up those who append. */
  void sync() throws IOException {
    Path written;
    synchronized (this) {
      written = unsynced ? today : null;
      unsynced = false;
    }
    if (written != null && Files.exists(written)) {
      Disk.sync(written);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    FileOutputStream open = out;
    out = null;
    if (open != null) {
      try (open) {
        open.getFD().sync();
      }
    }
  }

  private FileOutputStream todaysFile() throws IOException {
    LocalDate date = LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC);
    if (out == null || !date.equals(day)) {
      close();
      day = date;
      today = Files.createDirectories(folder).resolve(day + suffix);
      File file = today.toFile();
      out = new FileOutputStream(file, true);
      if (endsMidLine(file)) {
        out.write('\n');
      }
    }
    return out;
  }

  private static boolean endsMidLine(File file) throws IOException {
    try (RandomAccessFile content = new RandomAccessFile(file, "r")) {
      content.seek(Math.max(0, content.length() - 1));
      int last = content.read();
      return last >= 0 && last != '\n';
    }
  }
}
