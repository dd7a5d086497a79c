package org.textspool.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.format.Numbers;
import org.textspool.message.Recipient;
import org.textspool.util.BadInputException;

/** Those who must get nothing: a number on each line, or a prefix with a star. */
public final class OptOutList {
  private static final Pattern PREFIX = Pattern.compile("\\+?[0-9]+");

  /** An editor empties the file before it writes, and an empty list would let everything out. */
  private static final Duration SETTLE = Duration.ofMillis(300);

  private final Path file;
  private final Numbers numbers;
  private volatile Set<String> entries = Set.of();

  /** Each line as it was last understood, so that a long list is quick to read again. */
  private Map<String, String> understood = Map.of();

  private @Nullable List<Object> version;
  private boolean settled;

  public OptOutList(Path file, Numbers numbers) {
    this.file = file;
    this.numbers = numbers;
  }

  /**
   * Reads the file if it has changed. While it may still be being written, what is new in it counts
   * at once, and what is missing from it still counts. A failure means that nothing may be sent.
   */
  public synchronized void refresh() throws OptOutException {
    try {
      BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
      List<Object> latest = Arrays.asList(found.lastModifiedTime(), found.size(), found.fileKey());
      boolean young =
          Math.abs(System.currentTimeMillis() - found.lastModifiedTime().toMillis())
              < SETTLE.toMillis();
      if (version == null && young) {
        // There is no earlier list to go by meanwhile.
        LockSupport.parkNanos(SETTLE.toNanos());
        young = false;
      }
      if (!latest.equals(version) || (!settled && !young)) {
        read(young);
      }
      version = latest;
      settled = !young;
    } catch (IOException e) {
      version = null;
      throw new OptOutException(file, e);
    }
  }

  boolean contains(Recipient recipient) {
    Set<String> current = entries;
    for (String address : Recipient.spellingsOf(recipient.address())) {
      for (int length = 1; length <= address.length(); length++) {
        if (current.contains(address.substring(0, length) + "*")) {
          return true;
        }
      }
    }
    return current.contains(recipient.key());
  }

  private void read(boolean young) throws IOException {
    String text = new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "");
    List<String> lines = text.lines().toList();
    Map<String, String> parsed = new HashMap<>(young ? understood : Map.of());
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i).split("#", 2)[0].strip();
      try {
        if (!line.isEmpty()) {
          parsed.put(line, understood.containsKey(line) ? understood.get(line) : entry(line));
        }
      } catch (BadInputException e) {
        boolean halfWritten = young && i == lines.size() - 1 && !text.endsWith("\n");
        if (!halfWritten) {
          boolean wrongEncoding = line.contains("\uFFFD") || line.contains("\0");
          throw new IOException(
              "line " + (i + 1) + ": " + (wrongEncoding ? "save the file as UTF-8" : e.reason()),
              e);
        }
      }
    }
    understood = parsed;
    entries = new HashSet<>(parsed.values());
  }

  private String entry(String line) throws BadInputException {
    if (!line.endsWith("*")) {
      return numbers.parse(line).key();
    }
    String digits = line.substring(0, line.length() - 1).replaceAll("[\\h().-]", "");
    if (!digits.startsWith("+") || !PREFIX.matcher(digits).matches()) {
      throw new BadInputException("write a prefix with its country code, as in +44770*");
    }
    return digits + "*";
  }
}
