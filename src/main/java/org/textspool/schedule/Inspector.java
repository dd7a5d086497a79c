package org.textspool.schedule;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.textspool.format.Completeness;
import org.textspool.format.MessageReader;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.policy.Planner;
import org.textspool.policy.Validation;
import org.textspool.spool.Claims;
import org.textspool.spool.FileVersion;
import org.textspool.spool.Place;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.Splitter;
import org.textspool.spool.UnusableFileException;
import org.textspool.store.MessageRow;

/** Reads a file for a sender: waits until it is whole, splits it if need be, and plans it. */
public final class Inspector implements Pickup.Inspector {
  private static final int MOST_UNREADABLE = 10_000;

  private final Claims claims;
  private final Planner planner;
  private final Settling settling;
  private final Clock clock;
  private final Consumer<String> announce;
  private final Map<FileName, String> unusable = new ConcurrentHashMap<>();

  /**
   * @param settle how long a file must be unchanged before it is read; null if the user has not
   *     said
   * @param announce is told once of each file that cannot be read
   */
  public Inspector(
      Claims claims,
      Planner planner,
      @Nullable Duration settle,
      Clock clock,
      Consumer<String> announce)
      throws IOException {
    this.claims = claims;
    this.planner = planner;
    this.settling = new Settling(settle, claims.layout().root());
    this.clock = clock;
    this.announce = announce;
  }

  @Override
  public List<Found> inspect(Place place, FileName name, FileVersion version) throws IOException {
    QueueLayout layout = claims.layout();
    MessageReader reader = planner.validator().reader();
    Found found = Found.read(layout, reader, place, name, version);
    if (found == null) {
      return List.of();
    }
    if (found.content() == null) {
      leaveWaiting(name, found.row().reason());
      return List.of(found);
    }
    unusable.remove(name);
    byte[] content = found.content().array();
    Message message = found.message();
    Instant now = clock.instant();
    MessageRow.Plan plan =
        message == null
            ? planner.plan(new Validation.Unsendable(null, found.row().reason()))
            : planner.plan(message, found.row(), now);
    String file = name.original().toString();
    // JSON that made a message is whole, which spares parsing it again.
    boolean whole = message != null && file.endsWith(".json");
    if (new QueueFolder(layout.root()).isLocked(name)
        || !settling.isSettled(
            name, version, () -> whole ? Completeness.WHOLE : reader.isWhole(file, content), now)) {
      return List.of(found.with(plan.unread()));
    }
    List<byte[]> parts = message == null ? reader.parts(file, content) : List.of();
    return parts.isEmpty() ? List.of(found.with(plan)) : split(name, version, content, parts);
  }

  /** The files that are due and cannot be taken, with the reasons. */
  public Map<FileName, String> leftWaiting() {
    Map<FileName, String> left = new TreeMap<>(unusable);
    settling.stillBeingWritten().forEach(name -> left.put(name, "it is still being written"));
    left.keySet().removeIf(name -> !Files.exists(name.in(claims.layout().root())));
    return left;
  }

  /** How long a run with nothing else to do should wait for files that are being written. */
  public Duration patience() {
    return settling.patience();
  }

  /** The files that were not whole, and may be by now. */
  List<FileName> due() throws IOException {
    List<FileName> names = settling.due(clock.instant());
    for (FileName name : names) {
      QueueFolder queue = new QueueFolder(claims.layout().root());
      if (queue.version(name).isEmpty() || queue.isLocked(name)) {
        settling.forget(name);
      }
    }
    return names;
  }

  Planner planner() {
    return planner;
  }

  /** The parts are stored together, so that under ordered no later message overtakes one. */
  private List<Found> split(FileName name, FileVersion version, byte[] content, List<byte[]> parts)
      throws IOException {
    List<Found> found = new ArrayList<>();
    try {
      for (FileName part : new Splitter(claims).split(name, version, content, parts)) {
        FileVersion written = new QueueFolder(claims.layout().root()).version(part).orElse(null);
        if (written != null) {
          found.addAll(inspect(Place.QUEUE, part, written));
        }
      }
    } catch (UnusableFileException e) {
      leaveWaiting(name, String.valueOf(e.getMessage()));
    }
    return found;
  }

  private void leaveWaiting(FileName name, String reason) {
    settling.forget(name);
    if (unusable.size() < MOST_UNREADABLE && unusable.put(name, reason) == null) {
      announce.accept(name + " is left waiting: " + reason);
    }
  }
}
