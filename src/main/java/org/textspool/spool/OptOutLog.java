package org.textspool.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Recipient;
import org.textspool.util.Disk;

/**
 * textspool's own opt-out list, as a file of changes that only grows. Any process on any node may
 * write, without the queue's lock, and readers take no lock at all.
 *
 * <p>Guarantee: a change is synced before {@link #change} returns, and every {@link #refresh} that
 * begins afterwards sees it. The commit point is the end of its line; a line without one is ignored
 * and then written over. Assumes file locks, and that opening a file shows its true length.
 */
public final class OptOutLog {
  private static final String FILE = "opt-outs.jsonl";

  /** A long list is read once for the process, and not for each run and each request. */
  private static final Map<Path, OptOutLog> SHARED = new ConcurrentHashMap<>();

  private final QueueLayout layout;
  private final Path file;
  private volatile OptOutIndex index = new OptOutIndex();
  private volatile boolean missing;
  private @Nullable Object inode;

  /**
   * What the list says of a number.
   *
   * @param inForce the change that has it on the list, if it is
   * @param latest its last change of any kind
   */
  public record Standing(@Nullable OptOutChange inForce, @Nullable OptOutChange latest) {}

  /** A part of the list, newest first. */
  public record Found(int total, List<OptOutChange> shown) {}

  OptOutLog(QueueLayout layout) {
    this.layout = layout;
    this.file = layout.state(FILE);
  }

  public static OptOutLog of(QueueLayout layout) {
    return SHARED.computeIfAbsent(layout.root().normalize(), unused -> new OptOutLog(layout));
  }

  public Path file() {
    return file;
  }

  /** Reads the lines that are new. It is called for each message. */
  public void refresh() throws IOException {
    // Most queues have no list, and failing to open one costs ten times as much as this look.
    if (missing && index.end() == 0 && !Files.exists(file)) {
      return;
    }
    missing = false;
    try (FileChannel channel = FileChannel.open(file)) {
      if (channel.size() != index.end()) {
        readOn(channel);
      }
    } catch (NoSuchFileException e) {
      missing = true;
      if (index.end() > 0) {
        forgetIfGone();
      }
    }
  }

  /** As of the last refresh. */
  public boolean contains(Recipient number) {
    OptOutIndex current = index;
    return current.end() > 0 && current.inForce(number) != NumberTable.NONE;
  }

  /**
   * Appends what the rule makes of the number's standing, with no other change in between.
   *
   * @return the standing that the rule was given
   */
  public Standing change(Recipient number, Function<Standing, Optional<OptOutChange>> rule)
      throws IOException {
    layout.prepare();
    return new WriteLock(layout.state("opt-outs.lock"))
        .holding(
            () -> {
              try (FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE)) {
                OptOutIndex current = readOn(channel);
                long end = current.end();
                Standing before = standing(number, current, channel);
                Optional<OptOutChange> change = rule.apply(before);
                if (change.isPresent()) {
                  append(change.get(), channel, end);
                }
                // Also with nothing new: what is there may be of a writer that was killed.
                channel.force(true);
                Disk.sync(layout.state());
                return before;
              }
            });
  }

  public Standing standing(Recipient number) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      return standing(number, readOn(channel), channel);
    } catch (NoSuchFileException e) {
      return new Standing(null, null);
    }
  }

  /** The numbers on the list whose address passes the test. */
  public Found find(Predicate<String> address, int offset, int limit) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      long[] places = readOn(channel).allInForce(address);
      List<OptOutChange> shown = new ArrayList<>();
      for (int i = places.length - 1 - offset; i >= 0 && shown.size() < limit; i--) {
        shown.add(read(places[i], channel));
      }
      return new Found(places.length, shown);
    } catch (NoSuchFileException e) {
      return new Found(0, List.of());
    }
  }

  private Standing standing(Recipient number, OptOutIndex current, FileChannel channel)
      throws IOException {
    long inForce = current.inForce(number);
    long latest = current.latest(number);
    return new Standing(
        inForce == NumberTable.NONE ? null : read(inForce, channel),
        latest == NumberTable.NONE ? null : read(latest, channel));
  }

  /** A file that was replaced, as from a backup, is read whole before it takes the old's place. */
  private synchronized OptOutIndex readOn(FileChannel channel) throws IOException {
    Object found = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    boolean same = Objects.equals(found, inode) && channel.size() >= index.end();
    OptOutIndex current = same ? index : new OptOutIndex();
    try {
      current.readOn(channel);
    } catch (IOException e) {
      // Mending it may move the lines before it too.
      inode = null;
      throw new FileSystemException(file.toString(), null, Disk.cause(e));
    }
    inode = found;
    index = current;
    return current;
  }

  private synchronized void forgetIfGone() {
    if (Files.notExists(file)) {
      index = new OptOutIndex();
    }
  }

  private static void append(OptOutChange change, FileChannel channel, long end)
      throws IOException {
    ByteBuffer line = UTF_8.encode(change.toJson() + "\n");
    if (line.remaining() > OptOutIndex.CHUNK) {
      throw new IOException("an opt-out's record is too long");
    }
    channel.truncate(end).position(end);
    while (line.hasRemaining()) {
      channel.write(line);
    }
  }

  private OptOutChange read(long place, FileChannel channel) throws IOException {
    String line =
        new BufferedReader(Channels.newReader(channel.position(place), UTF_8), 512).readLine();
    return Optional.ofNullable(line)
        .flatMap(OptOutChange::parse)
        .orElseThrow(
            () ->
                new FileSystemException(
                    file.toString(), null, "the line at byte " + place + " is damaged"));
  }
}
