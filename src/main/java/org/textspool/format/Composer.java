package org.textspool.format;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.message.Recipient;
import org.textspool.message.Schedule;
import org.textspool.message.Teams;
import org.textspool.message.TextFit;
import org.textspool.util.BadInputException;

/**
 * Makes messages of the members that a JSON object or {@code enqueue}'s options gave.
 *
 * @param team that of every message, whatever it says itself; null to go by that
 */
record Composer(RecipientLists recipients, TypedTime times, @Nullable String team) {
  private static final String NO_RECIPIENT = "\"to\" is missing or empty: add the recipient";
  private static final Duration LONG_PAST = Duration.ofHours(1);

  /** Fails as a whole only for a fault that every recipient shares. */
  MessageList all(Members members) throws BadInputException {
    List<String> typed =
        members.recipients().isEmpty()
            ? List.of(members.values().require("to", String::strip, NO_RECIPIENT))
            : members.recipients();
    if (typed.size() == 1 && !recipients.hasMembers(typed.get(0))) {
      return MessageList.of(
          message(members.values().require("to", recipients::one, NO_RECIPIENT), members));
    }
    RecipientLists.Resolved resolved = recipients.resolve(typed);
    if (resolved.good().isEmpty()) {
      throw new BadInputException(
          "no recipient is usable; " + resolved.bad().iterator().next().reason());
    }
    List<Message> messages = new ArrayList<>();
    for (Recipient to : resolved.good()) {
      messages.add(messages.isEmpty() ? message(to, members) : messages.get(0).addressedTo(to));
    }
    return new MessageList(messages, List.copyOf(resolved.bad()), true);
  }

  /** Where only a number will do, and no list. */
  Message one(Members members) throws BadInputException {
    return message(
        members.values().require("to", recipients.numbers()::parse, NO_RECIPIENT), members);
  }

  private Message message(Recipient to, Members members) throws BadInputException {
    Fields values = members.values();
    String owner = teamIn(values);
    return new Message(
        to,
        values.require("text", Values::wording, "\"text\" is missing or empty: add the message"),
        values.get("from", Values::namedSender).orElse(null),
        values.get("flash", Values::truth).orElse(false),
        schedule(values),
        values.get("ref", Values::ref).orElse(null),
        values.get("gateway", String::strip).orElse(null),
        values.notices(),
        new Message.Options(
            values.get("dedupkey", Values::key).orElse(null),
            values.get("alertkey", Values::key).orElse(null),
            values.get("cut", Values::truth).orElse(false),
            values.get("transliterate", Values::transliteration).orElse(null),
            owner,
            members.fields()),
        TextFit.NONE);
  }

  private String teamIn(Fields values) throws BadInputException {
    if (team == null) {
      return values.get("team", Teams::named).orElse(Teams.NONE);
    }
    if (!values.get("team", String::strip).orElse(team).equalsIgnoreCase(team)) {
      values.notice("\"team\" is ignored: a message belongs to the team of the user who queues it");
    }
    return team;
  }

  private Schedule schedule(Fields values) throws BadInputException {
    Priority priority = values.get("priority", Values::priority).orElse(Priority.NORMAL);
    Instant sendAt = values.get("sendat", times::moment).orElse(null);
    Instant expiresAt = values.get("expiresat", times::moment).orElse(null);
    Duration life = values.get("expiresin", Values::life).orElse(null);
    if (sendAt != null && expiresAt != null && !expiresAt.isAfter(sendAt)) {
      throw new BadInputException("it expires before its send time: correct one of the two");
    }
    // Counted from the send time even where that is past: a late alert is still a stale one.
    if (sendAt != null && life != null) {
      expiresAt =
          Collections.min(List.of(sendAt.plus(life), requireNonNullElse(expiresAt, Instant.MAX)));
      life = null;
    }
    Instant now = times.now();
    if (now != null && expiresAt != null && !expiresAt.isAfter(now)) {
      values.notice("the expiry is past, so the message will fail");
    } else if (now != null && sendAt != null && sendAt.plus(LONG_PAST).isBefore(now)) {
      values.notice("the send time is over an hour past, so the message is due at once");
    }
    return new Schedule(
        priority, sendAt, expiresAt, life, values.get("timezone", Values::zone).orElse(null));
  }
}
