package org.textspool.store;

import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.textspool.events.Event;
import org.textspool.events.MessageEvent;
import org.textspool.message.FileName;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.message.Teams;
import org.textspool.spool.FileVersion;
import org.textspool.spool.Place;
import org.textspool.spool.QueueLayout;
import org.textspool.util.Sha256;

/**
 * All that is known about one message file.
 *
 * @param node who has the file in hand, and owes its move to where the state says that it belongs
 * @param reason why it has not gone, or empty
 * @param endedAt null while it is waiting or sending
 */
public record MessageRow(
    String id,
    State state,
    long revision,
    @Nullable String node,
    File file,
    Facts facts,
    Plan plan,
    Past past,
    String reason,
    @Nullable Instant endedAt) {

  /** See the diagram in docs/guarantees.md. */
  public enum State {
    WAITING(Place.QUEUE),
    SENDING(Place.QUEUE),
    SENT(null),
    FAILED(Place.FAILED),
    HELD(Place.HELD),
    /** Dropped by a person, or a duplicate. */
    REMOVED(null),
    /** Its producer has taken the file away. It is the same message if that comes back. */
    WITHDRAWN(Place.QUEUE);

    private final String label = name().toLowerCase(Locale.ROOT);
    private final @Nullable Place place;

    State(@Nullable Place place) {
      this.place = place;
    }

    public static State of(Place place) {
      return place == Place.QUEUE ? WAITING : valueOf(place.name());
    }

    public String label() {
      return label;
    }

    /** Where the file belongs; null if it is to be deleted. */
    public @Nullable Place place() {
      return place;
    }
  }

  /**
   * Where the file was last at rest, and what it was like.
   *
   * @param sha256 in {@code failed/} and {@code held/}, of the content that was put there, so that
   *     a correction shows
   * @param queuedAt in nanoseconds; its time when this content was first seen
   */
  public record File(
      Place place, FileName name, FileVersion version, String sha256, long queuedAt) {
    public Path in(QueueLayout layout) {
      return name.in(place.in(layout));
    }

    public Instant queued() {
      return Instant.ofEpochSecond(0, queuedAt);
    }
  }

  /**
   * What the file says, but for its text.
   *
   * @param recipient null if it makes no sense
   * @param keyHash of the recipient and the dedupKey
   * @param textHash of the text as it was written
   * @param alert a hash of the recipient and the alertKey
   * @param team empty for none
   */
  public record Facts(
      @Nullable String recipient,
      @Nullable String ref,
      Priority priority,
      @Nullable Instant sendAt,
      @Nullable ZoneId zone,
      @Nullable Long keyHash,
      long textHash,
      @Nullable String sender,
      @Nullable Long alert,
      String team) {
    /** For a file that makes no sense. */
    public static Facts none(String team) {
      return new Facts(null, null, Priority.NORMAL, null, null, null, 0, null, null, team);
    }

    public static Facts of(Message written) {
      String to = written.to().address();
      String key = written.dedupKey();
      String alert = written.options().alertKey();
      return new Facts(
          to,
          written.ref(),
          written.schedule().priority(),
          written.schedule().sendAt(),
          written.schedule().zone(),
          key == null ? null : SpentKeys.hashOf(written.team(), written.to().key(), key),
          Sha256.firstLong(written.text()),
          written.from(),
          alert == null
              ? null
              : Sha256.firstLong(Teams.own(written.team(), "alert\n" + to + "\n" + alert)),
          written.team());
    }
  }

  /**
   * What a sender's settings make of the message.
   *
   * @param settings a hash of those
   * @param route the gateways to try, in order; empty if it is to be dealt with by no request
   * @param line shared by the messages that go one at a time
   * @param lineRank a lower one goes first in its line, whatever its age
   */
  public record Plan(
      long settings,
      List<String> route,
      int segments,
      @Nullable Instant deadline,
      @Nullable Long repeatHash,
      @Nullable Long line,
      int lineRank) {
    /** No sender has read the file as it is now, and none takes it before one has. */
    public static final Plan UNREAD = new Plan(0, List.of(), 0, null, null, null, 0);

    public Plan withoutRequest() {
      return new Plan(settings, List.of(), segments, null, repeatHash, null, 0);
    }

    public Plan withSegments(int count) {
      return new Plan(settings, route, count, deadline, repeatHash, line, lineRank);
    }

    /** For a file that may still be being written. It keeps its place in its line. */
    public Plan unread() {
      return new Plan(0, route, segments, null, null, line, lineRank);
    }
  }

  /** A message that has just been found. */
  public static MessageRow of(String id, File file, Facts facts, Plan plan, String reason) {
    return new MessageRow(id, State.WAITING, 0, null, file, facts, plan, Past.NONE, reason, null);
  }

  public MessageRow becoming(State next, String why, Instant now) {
    Instant end = next == State.WAITING || next == State.SENDING ? null : now;
    return new MessageRow(id, next, revision, node, file, facts, plan, past, why, end);
  }

  public MessageRow inHandOf(@Nullable String holder) {
    return new MessageRow(id, state, revision, holder, file, facts, plan, past, reason, endedAt);
  }

  public MessageRow with(File other, Facts said) {
    return new MessageRow(id, state, revision, node, other, said, plan, past, reason, endedAt);
  }

  public MessageRow with(Plan other) {
    return new MessageRow(id, state, revision, node, file, facts, other, past, reason, endedAt);
  }

  public MessageRow with(Past other) {
    return new MessageRow(id, state, revision, node, file, facts, plan, other, reason, endedAt);
  }

  public MessageRow named(String otherId) {
    return new MessageRow(otherId, state, revision, node, file, facts, plan, past, reason, endedAt);
  }

  /** Once its file is back in the queue, under this name. */
  public MessageRow restingAs(FileName name) {
    return inHandOf(null)
        .with(new File(Place.QUEUE, name, file.version(), file.sha256(), file.queuedAt()), facts);
  }

  MessageRow revised() {
    return new MessageRow(id, state, revision + 1, node, file, facts, plan, past, reason, endedAt);
  }

  /** See {@link Campaigns}. Null unless a campaign wrote it. */
  public @Nullable String campaignTag() {
    return file.name().campaignTag(id);
  }

  /** The later of its send time and the end of its back-off, if it has either. */
  public @Nullable Instant notBefore() {
    Instant sendAt = facts.sendAt();
    Instant retryAt = past.retryAt();
    return retryAt == null || (sendAt != null && sendAt.isAfter(retryAt)) ? sendAt : retryAt;
  }

  /**
   * The message is null for a file that makes no sense, and the sender is the one that it bears.
   */
  public MessageEvent event(
      Event kind, Instant now, @Nullable Message message, @Nullable String sender) {
    return MessageEvent.of(
            kind,
            now,
            id,
            file.name(),
            message == null ? null : MessageEvent.Content.of(message, sender))
        .ofTeam(facts.team());
  }
}
