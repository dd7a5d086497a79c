package org.textspool.cli;

import static java.util.Objects.requireNonNullElse;

import jakarta.json.JsonObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.textspool.message.AnswerIds;
import org.textspool.search.FoundMessage;
import org.textspool.search.MessageView;
import org.textspool.search.Reasons;
import org.textspool.util.JsonText;
import org.textspool.util.Times;

/** Messages and events as rows. */
final class Tables {
  private static final Set<String> TIMES = Set.of("queuedAt", "dueAt", "quietUntil");
  private static final int REF_WIDTH = 40;
  private static final int TEXT_WIDTH = 30;

  private Tables() {}

  static List<List<String>> messages(List<MessageView> messages, Instant now, Times times) {
    List<List<String>> rows =
        new ArrayList<>(
            List.of(List.of("STATE", "FILE", "TO", "QUEUED", "DUE", "REF", "TEXT", "REASON")));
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
              Words.start(message.ref(), REF_WIDTH),
              Words.start(message.text(), TEXT_WIDTH),
              reason.toString()));
    }
    return rows;
  }

  static List<List<String>> found(List<FoundMessage> messages, Times times) {
    List<List<String>> rows =
        new ArrayList<>(
            List.of(List.of("STATE", "TIME", "TO", "REF", "ID OR FILE", "WHAT HAPPENED")));
    for (FoundMessage message : messages) {
      rows.add(
          List.of(
              message.state(),
              times.of(message.time()),
              Words.orDash(message.to()),
              Words.start(message.ref(), REF_WIDTH),
              requireNonNullElse(message.id(), Words.orDash(message.file())),
              course(message, times)));
    }
    return rows;
  }

  static List<List<String>> reasons(List<Reasons.Reason> reasons) {
    List<List<String>> rows = new ArrayList<>(List.of(List.of("COUNT", "STATE", "KIND", "REASON")));
    reasons.forEach(
        reason ->
            rows.add(
                List.of(
                    String.valueOf(reason.count()),
                    reason.state(),
                    reason.kind(),
                    reason.reason())));
    return rows;
  }

  /** Prints nothing unless the person has replied. */
  static void print(@Nullable List<JsonObject> conversation, Times times, Console console) {
    if (conversation == null) {
      return;
    }
    List<List<String>> rows = new ArrayList<>(List.of(List.of("TIME", "EXCHANGE", "REF", "TEXT")));
    for (JsonObject event : conversation) {
      boolean sent = event.getString("event").equals("sent");
      JsonObject about = event.get("inReplyTo") instanceof JsonObject message ? message : event;
      rows.add(
          List.of(
              Words.time(JsonText.instant(event, "time"), times),
              sent ? "to " + event.getString("to") : "from " + event.getString("from"),
              Words.start(JsonText.text(about, "ref"), REF_WIDTH),
              event.getString(
                  "text",
                  sent && AnswerIds.isAnswer(event.getString("id")) ? "(automatic answer)" : "-")));
    }
    console.say("");
    console.table(rows);
  }

  /** As in "fault x3, deferred: HTTP 503; due at ...". */
  private static String course(FoundMessage message, Times times) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    message.events().forEach(event -> counts.merge(event.getString("event"), 1, Integer::sum));
    StringJoiner events = new StringJoiner(", ").setEmptyValue("queued");
    counts.forEach((event, count) -> events.add(count == 1 ? event : event + " x" + count));
    return events
        + (message.reason() == null ? "" : ": " + message.reason())
        + (message.delivery() == null ? "" : "; delivery " + message.delivery())
        + (message.replies().isEmpty()
            ? ""
            : "; replied "
                + Words.start(
                    message.replies().get(message.replies().size() - 1).text(), TEXT_WIDTH))
        + (message.dueAt() == null ? "" : "; due at " + times.of(message.dueAt()));
  }

  /** A row for each member of the message's JSON. */
  static List<List<String>> members(MessageView message, Times times) {
    JsonObject json = JsonText.parse(JsonText.of(message)).orElseThrow();
    List<List<String>> rows = new ArrayList<>();
    json.forEach(
        (name, value) -> {
          String text = json.getString(name, value.toString());
          if (!name.equals("version")) {
            rows.add(List.of(name, TIMES.contains(name) ? times.of(Instant.parse(text)) : text));
          }
        });
    return rows;
  }

  static List<List<String>> events(List<JsonObject> events, Times times) {
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("TIME", "EVENT", "FILE", "TO", "REF", "DETAIL")));
    for (JsonObject event : events) {
      StringJoiner detail = new StringJoiner("; ");
      Optional.ofNullable(JsonText.text(event, "gatewayId"))
          .ifPresent(id -> detail.add("gateway's id " + id));
      Optional.ofNullable(JsonText.text(event, "reply"))
          .ifPresent(reply -> detail.add("reply: " + reply));
      Optional.ofNullable(JsonText.text(event, "reason")).ifPresent(detail::add);
      Optional.ofNullable(JsonText.text(event, "delivery"))
          .ifPresent(state -> detail.add("delivery " + state));
      Optional.ofNullable(JsonText.text(event, "by")).ifPresent(user -> detail.add("by " + user));
      rows.add(
          List.of(
              Words.time(JsonText.instant(event, "time"), times),
              event.getString("state", event.getString("event")),
              event.getString("file", "-"),
              event.getString("to", "-"),
              Words.start(JsonText.text(event, "ref"), REF_WIDTH),
              detail.toString()));
    }
    return rows;
  }
}
