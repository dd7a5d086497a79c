package org.textspool.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.format.Numbers;
import org.textspool.message.Recipient;
import org.textspool.util.BadInputException;
import org.textspool.util.Disk;

/** Those who must get nothing: a number on each line, or a prefix with a star. */
public final class OptOutList {
  private static final Pattern PREFIX = Pattern.compile("\\+?[0-9]+");
  private static final Duration SETTLE = Duration.ofMillis(300);

  private final Path file;
  private final Numbers numbers;
  private volatile Set<String> entries = Set.of();
  private @Nullable List<Object> version;

  public OptOutList(Path file, Numbers numbers) {
    this.file = file;
    this.numbers = numbers;
  }

  /** Reads the file if it has changed. A failure means that nothing may be sent. */
  public synchronized void refresh() throws OptOutException {
    try {
      for (List<Object> found = version(); !found.equals(version); found = version()) {
        awaitSettled();
        entries = parse(new String(Files.readAllBytes(file), UTF_8));
        version = found;
      }
    } catch (IOException e) {
      version = null;
      throw new OptOutException(
          "the opt-out list %s cannot be read, so nothing is sent: %s"
              .formatted(file, Disk.cause(e)));
    }
  }

  boolean contains(Recipient recipient) {
    Set<String> current = entries;
    String address = recipient.address();
    for (int length = 1; length <= address.length(); length++) {
      if (current.contains(address.substring(0, length) + "*")) {
        return true;
      }
    }
    return current.contains(address);
  }

  private List<Object> version() throws IOException {
    BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
    return Arrays.asList(found.lastModifiedTime(), found.size(), found.fileKey());
  }

  /** An editor empties the file before it writes, and an empty list would let everything out. */
  private void awaitSettled() throws IOException {
    long age = System.currentTimeMillis() - Files.getLastModifiedTime(file).toMillis();
    if (Math.abs(age) < SETTLE.toMillis()) {
      try {
        Thread.sleep(SETTLE.toMillis());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException("interrupted", e);
      }
    }
  }

  private Set<String> parse(String text) throws IOException {
    Set<String> parsed = new HashSet<>();
    List<String> lines = text.replace("\uFEFF", "").lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      String entry = lines.get(i).split("#", 2)[0].strip();
      try {
        if (!entry.isEmpty()) {
          parsed.add(entry.endsWith("*") ? prefix(entry) : numbers.parse(entry).address());
        }
      } catch (BadInputException | IllegalArgumentException e) {
        boolean wrongEncoding = entry.contains("\uFFFD") || entry.contains("\0");
        String cure = wrongEncoding ? "save the file as UTF-8" : e.getMessage();
        throw new IOException("line " + (i + 1) + ": " + cure, e);
      }
    }
    return parsed;
  }

  private static String prefix(String entry) {
    String digits = entry.substring(0, entry.length() - 1).replaceAll("[\\h().-]", "");
    if (!digits.startsWith("+") || !PREFIX.matcher(digits).matches()) {
      throw new IllegalArgumentException("write a prefix with its country code, as in +44770*");
    }
    return digits + "*";
  }
}
