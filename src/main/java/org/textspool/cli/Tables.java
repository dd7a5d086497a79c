package org.textspool.cli;

import jakarta.json.JsonObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.textspool.index.MessageView;
import org.textspool.util.JsonText;
import org.textspool.util.Times;

/** Messages and events as rows. */
final class Tables {
  private static final Set<String> TIMES = Set.of("queuedAt", "dueAt", "quietUntil");

  private Tables() {}

  static List<List<String>> messages(List<MessageView> messages, Instant now, Times times) {
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("STATE", "FILE", "TO", "QUEUED", "DUE", "REASON")));
    for (MessageView message : messages) {
      Instant quiet = message.quietUntil();
      Instant due = quiet == null ? message.dueAt() : quiet;
      StringJoiner reason = new StringJoiner("; ");
      if (quiet != null) {
        reason.add("quiet hours until " + times.timeOfDay(quiet));
      }
      Optional.ofNullable(message.reason()).ifPresent(reason::add);
      rows.add(
          List.of(
              message.state(),
              message.file(),
              Words.orDash(message.to()),
              Words.relative(message.queuedAt(), now),
              due == null ? "-" : Words.relative(due, now),
              reason.toString()));
    }
    return rows;
  }

  /** A row for each member of the message's JSON. */
  static List<List<String>> members(MessageView message, Times times) {
    JsonObject json = JsonText.parse(JsonText.of(message)).orElseThrow();
    List<List<String>> rows = new ArrayList<>();
    json.forEach(
        (name, value) -> {
          String text = json.getString(name, value.toString());
          rows.add(List.of(name, TIMES.contains(name) ? times.of(Instant.parse(text)) : text));
        });
    return rows;
  }

  static List<List<String>> events(List<JsonObject> events, Times times) {
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("TIME", "EVENT", "FILE", "TO", "DETAIL")));
    for (JsonObject event : events) {
      StringJoiner detail = new StringJoiner("; ");
      Optional.ofNullable(JsonText.text(event, "gatewayId"))
          .ifPresent(id -> detail.add("gateway's id " + id));
      Optional.ofNullable(JsonText.text(event, "reply"))
          .ifPresent(reply -> detail.add("reply: " + reply));
      Optional.ofNullable(JsonText.text(event, "reason")).ifPresent(detail::add);
      Optional.ofNullable(JsonText.text(event, "by")).ifPresent(user -> detail.add("by " + user));
      rows.add(
          List.of(
              Words.time(JsonText.instant(event, "time"), times),
              event.getString("event"),
              event.getString("file"),
              event.getString("to", "-"),
              detail.toString()));
    }
    return rows;
  }
}
