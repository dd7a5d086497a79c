package org.textspool.cli;

import jakarta.json.JsonObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.textspool.spool.StoredMessage;
import org.textspool.util.JsonText;

/** Messages and events as rows. */
final class Tables {
  private Tables() {}

  static List<List<String>> items(List<StoredMessage> items, Instant now) {
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("STATE", "FILE", "TO", "QUEUED", "DUE", "REASON")));
    for (StoredMessage item : items) {
      Instant due = item.dueAt();
      rows.add(
          List.of(
              item.state().label(),
              item.file(),
              Words.orDash(item.to()),
              Words.relative(item.version().modified(), now),
              due == null ? "-" : Words.relative(due, now),
              item.reason()));
    }
    return rows;
  }

  static List<List<String>> events(List<JsonObject> events) {
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("TIME", "EVENT", "FILE", "TO", "DETAIL")));
    for (JsonObject event : events) {
      StringJoiner detail = new StringJoiner("; ");
      Optional.ofNullable(JsonText.text(event, "gatewayId"))
          .ifPresent(id -> detail.add("gateway's id " + id));
      Optional.ofNullable(JsonText.text(event, "reason")).ifPresent(detail::add);
      Optional.ofNullable(JsonText.text(event, "by")).ifPresent(user -> detail.add("by " + user));
      rows.add(
          List.of(
              Words.time(JsonText.instant(event, "time")),
              event.getString("event"),
              event.getString("file"),
              event.getString("to", "-"),
              detail.toString()));
    }
    return rows;
  }
}
