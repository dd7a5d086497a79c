package org.textspool.inbound;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.format.Senders;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Reply;
import org.textspool.spool.IncomingFolder;

/**
 * Takes incoming messages: joins their parts, acts on STOP and START, and hands each over once.
 *
 * <p>Every step can be done again, so a call that was cut off is finished by the gateway's repeat
 * of it or by {@link #finishWaiting}, whichever comes first, on any node. The keyword comes before
 * the file, so a STOP holds even while the file cannot be written.
 */
public final class Replies {
  private final IncomingFolder folder;
  private final Senders senders;
  private final KeywordActions keywords;
  private final ReplyRecorder recorder;
  private final Clock clock;

  public Replies(
      IncomingFolder folder,
      Senders senders,
      KeywordActions keywords,
      ReplyRecorder recorder,
      Clock clock) {
    this.folder = folder;
    this.senders = senders;
    this.keywords = keywords;
    this.recorder = recorder;
    this.clock = clock;
  }

  /** Returns once the message is on disk for good, and any STOP in it is in force. */
  public void store(String gateway, IncomingMessage message) throws IOException {
    Arrival arrival = Arrival.of(message, gateway, senders, clock.instant());
    IncomingMessage.Part part = message.part();
    folder.locked(
        () -> {
          if (part == null) {
            deliver(arrival);
          } else {
            join(arrival.nameFor(part.reference()), arrival);
          }
          return true;
        });
  }

  /** Finishes what a crash cut off, and hands over the messages whose parts have had their time. */
  public void finishWaiting(Duration partsWait) throws IOException {
    folder.locked(
        () -> {
          for (String id : folder.stagedIds()) {
            resume(id);
          }
          Instant overdue = clock.instant().minus(partsWait);
          for (String name : folder.waitingParts()) {
            Arrival waiting = waiting(name);
            if (waiting != null && !waiting.since().isAfter(overdue)) {
              close(name, waiting);
            }
          }
          return true;
        });
  }

  private void join(String name, Arrival part) throws IOException {
    Arrival waiting = waiting(name);
    String id = part.partIds().get(0);
    if (folder.isSeen(id)) {
      return;
    }
    if (waiting != null && waiting.clashesWith(part) && !waiting.partIds().contains(id)) {
      close(name, waiting);
      waiting = null;
    }
    Arrival all = waiting == null ? part : waiting.with(part);
    folder.saveParts(name, all.toJson());
    if (all.isWhole()) {
      close(name, all);
    } else if (part.parts().containsKey(1)) {
      keywords.apply(all);
    }
  }

  /** The parts that wait under a name, unless a crash came while they were being handed over. */
  private @Nullable Arrival waiting(String name) throws IOException {
    Arrival waiting = folder.parts(name).map(Arrival::from).orElse(null);
    if (waiting == null) {
      return null;
    }
    String id = waiting.reply().id();
    if (waiting.isWhole() || folder.isSeen(id) || folder.staged(id).isPresent()) {
      close(name, waiting);
      return null;
    }
    return waiting;
  }

  private void close(String name, Arrival parts) throws IOException {
    deliver(parts);
    folder.markSeen(parts.partIds());
    folder.deleteParts(name);
  }

  private void deliver(Arrival arrival) throws IOException {
    Reply reply = arrival.joined();
    if (!resume(reply.id()) && !folder.isSeen(reply.id())) {
      keywords.apply(arrival);
      folder.stage(reply);
      finish(reply, false);
    }
  }

  /** False if no such reply is staged. */
  private boolean resume(String id) throws IOException {
    Optional<Reply> staged = folder.staged(id);
    if (staged.isPresent()) {
      finish(staged.get(), true);
    }
    return staged.isPresent();
  }

  private void finish(Reply reply, boolean resumed) throws IOException {
    if (!folder.isSeen(reply.id())) {
      recorder.write(reply, resumed);
      folder.markSeen(List.of(reply.id()));
    }
    folder.handOver(reply.id());
  }
}
