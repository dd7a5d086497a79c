package org.textspool.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import org.textspool.format.Mentions;
import org.textspool.format.MessageReader;
import org.textspool.format.PersonalPart;
import org.textspool.message.FileName;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/**
 * One person's files, anywhere in a queue's folder.
 *
 * <p>Guarantee: each change is one rename or deletion, and takes no other person's message.
 */
public record PersonalFiles(QueueLayout layout, MessageReader reader, Mentions person) {
  private static final int MOST_READ = 8 << 20;
  private static final String REASON = ".reason";
  private static final Pattern OURS =
      Pattern.compile("(?s)(failed|held|sent|incoming)/[^/]+|\\.(textspool|imports|enqueuing)/.+");
  private static final Pattern REPLIES =
      Pattern.compile("(?s)(incoming|\\.textspool/(reply-drafts|spill))/.+");

  /** The only links through which textspool itself writes. */
  private static final Set<String> FOLLOWED = Set.of(".textspool", "failed", "held", "incoming");

  /** Closing one of these would end every lock that this process has on it. */
  private static final Pattern LOCKED =
      Pattern.compile("(?s)\\.(textspool|imports|enqueuing)/[^/]+");

  /**
   * @param part null if the file only mentions the number, or cannot be read
   */
  @SuppressWarnings("ArrayRecordComponent") // It only carries the bytes, and is never compared.
  public record Entry(Path path, byte[] content, @Nullable PersonalPart part) {}

  /**
   * @param database not opened, wherever it lies
   * @param meanwhile is run now and then
   */
  public List<Entry> find(Optional<Path> database, IORunnable meanwhile) throws IOException {
    List<Entry> found = new ArrayList<>();
    String skipped =
        database.map(file -> file.toAbsolutePath().normalize().toString()).orElse("//");
    Deque<Path> left = new ArrayDeque<>(Disk.list(layout.root()));
    for (Path path = left.poll(); path != null; path = left.poll()) {
      if (left.size() % 1000 == 0) {
        meanwhile.run();
      }
      try {
        if (Files.isDirectory(path, NOFOLLOW_LINKS)
            || (FOLLOWED.contains(nameOf(path)) && Files.isDirectory(path))) {
          left.addAll(Disk.list(path));
        } else if (!LOCKED.matcher(nameOf(path)).matches()
            && !path.normalize().toString().startsWith(skipped)
            && FileVersion.of(path).isPresent()) {
          look(path, QueueFolder.read(path, MOST_READ)).ifPresent(found::add);
        }
      } catch (AccessDeniedException e) {
        found.add(new Entry(path, new byte[0], null));
      } catch (NoSuchFileException e) {
        Logger.getLogger("textspool").log(Level.FINEST, "A run has moved the file on", e);
      }
    }
    return found;
  }

  /** Its path within the queue. */
  public String nameOf(Path file) {
    return layout.root().relativize(file).toString();
  }

  /** Deletes the file, or leaves of it what is others'. One that has changed or gone is left. */
  public void erase(Entry entry, Claims own) throws IOException {
    Path path = entry.path();
    byte[] rest = requireNonNull(entry.part()).rest();
    FileVersion version = FileVersion.of(path).orElse(null);
    FileName name = FileName.of(path);
    if (version == null) {
      return;
    }
    if (isWaiting(path) && entry.content().length <= MOST_READ) {
      // A sender or its producer may be at it too, so it is claimed first.
      new Splitter(own)
          .split(name, version, entry.content(), rest == null ? List.of() : List.of(rest));
    } else if (rest == null) {
      Files.deleteIfExists(path);
    } else {
      Path draft = path.resolveSibling(".textspool-" + UUID.randomUUID() + ".tmp");
      new Enqueuer(layout.root(), Clock.systemUTC()).write(draft, rest, version.modified());
      Disk.sync(draft);
      Files.move(draft, path, ATOMIC_MOVE);
    }
    if (rest == null && !isWaiting(path) && name.byteLength() + REASON.length() <= 255) {
      Files.deleteIfExists(new FileName(name.escaped() + REASON).in(path.resolveSibling("")));
    }
  }

  private Optional<Entry> look(Path path, byte[] content) {
    String place = nameOf(path);
    String text = PersonalPart.textOf(content);
    boolean mentioned = person.isIn(place) || person.isIn(text);
    PersonalPart part = null;
    if (REPLIES.matcher(place).matches()) {
      part =
          isTheirReply(text, mentioned) ? new PersonalPart(new String(content, UTF_8), null) : null;
    } else if (place.matches("(?s)(failed|held)/[^/]+\\.reason")) {
      part = mentioned ? reasonIn(path, content) : null;
    } else if (OURS.matcher(place).matches() || !place.contains("/")) {
      // Any other file beside the waiting messages may be the operator's, such as a list.
      boolean message = place.contains("/") || isWaiting(path);
      String name = FileName.of(path).original().toString();
      part = PersonalPart.of(name, content, reader, person, message).orElse(null);
    }
    boolean cutOff = part != null && part.rest() != null && content.length > MOST_READ;
    return part == null && !mentioned
        ? Optional.empty()
        : Optional.of(new Entry(path, content, cutOff ? null : part));
  }

  /** The draft of an automatic answer lies among those of replies. */
  private boolean isTheirReply(String text, boolean mentioned) {
    return JsonText.parse(text)
        .map(json -> JsonText.text(json, json.containsKey("receivedAt") ? "from" : "to"))
        .map(person::is)
        .orElse(mentioned);
  }

  /** While its message is there, it keeps all but the number. */
  private @Nullable PersonalPart reasonIn(Path path, byte[] content) {
    String name = FileName.of(path).escaped();
    Path message =
        new FileName(name.substring(0, name.length() - REASON.length()))
            .in(path.resolveSibling(""));
    byte[] rest = Files.exists(message, NOFOLLOW_LINKS) ? PersonalPart.hide(person, content) : null;
    return Arrays.equals(rest, content) ? null : new PersonalPart("", rest);
  }

  private boolean isWaiting(Path path) {
    return layout.root().equals(path.getParent()) && QueueFolder.isMessageName(FileName.of(path));
  }
}
