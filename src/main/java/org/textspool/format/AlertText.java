package org.textspool.format;

import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Segments;
import org.textspool.message.TextFit;
import org.textspool.util.BadInputException;

/** One short text for a notification from Alertmanager or Grafana, which share a format. */
public final class AlertText {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{([\\w.]+)}");
  private static final Pattern KNOWN =
      Pattern.compile(
          "status|alertname|summary|count|firing|resolved|title|message|(labels|annotations)\\.\\w+");

  /** Alerts quote logs, and a page must not fail over a colour code or half a character. */
  private static final Pattern UNFIT = Pattern.compile("[\\p{Cc}\\p{Cs}\\ufffd\\s]+");

  private static final int MOST_OF_A_VALUE = 1000;
  private static final int SEGMENTS = 2;

  private final JsonObject notification;
  private final List<JsonObject> alerts;

  /** Those that the status is about: a firing group can hold resolved alerts. */
  private final List<JsonObject> subjects;

  private final String status;

  public AlertText(JsonObject notification) throws BadInputException {
    this.notification = notification;
    alerts =
        notification.get("alerts") instanceof JsonArray all
            ? all.stream()
                .filter(JsonObject.class::isInstance)
                .map(JsonValue::asJsonObject)
                .toList()
            : List.of();
    if (alerts.isEmpty()) {
      throw new BadInputException(
          "the body has no \"alerts\": send Alertmanager's or Grafana's webhook");
    }
    List<JsonObject> firing = alerts.stream().filter(alert -> !isResolved(alert)).toList();
    subjects = firing.isEmpty() ? alerts : firing;
    status = firing.isEmpty() ? "RESOLVED" : "FIRING";
  }

  /** Returns the template, or fails with the placeholders that there are. */
  public static String checked(String template) {
    if (!PLACEHOLDER
        .matcher(template)
        .results()
        .allMatch(found -> KNOWN.matcher(found.group(1)).matches())) {
      throw new IllegalArgumentException(
          "the placeholders are {status}, {alertname}, {summary}, {count}, {firing}, {resolved},"
              + " {title}, {message}, {labels.NAME} and {annotations.NAME}");
    }
    return template;
  }

  /** A template that comes out empty gives way to the usual text, so that somebody is paged. */
  public String text(@Nullable String template) {
    String text =
        template == null
            ? ""
            : PLACEHOLDER
                .matcher(template)
                .replaceAll(found -> Matcher.quoteReplacement(value(found.group(1))))
                .strip();
    text = text.isEmpty() ? usual() : text;
    return Segments.of(text).count() > SEGMENTS
        ? TextFit.NONE.withCutTo(SEGMENTS).applyTo(text)
        : text;
  }

  /** The same for a retried delivery, and different once an alert begins or ends. */
  public String identity() {
    Stream<String> each =
        alerts.stream()
            .map(
                alert ->
                    alert.getOrDefault("fingerprint", alert.getOrDefault("labels", JsonValue.NULL))
                        + " "
                        + isResolved(alert)
                        + " "
                        + alert.get("startsAt"));
    return notification.get("receiver")
        + " "
        + notification.get("groupKey")
        + " "
        + each.sorted().toList();
  }

  private String usual() {
    long count = Long.parseLong(value("count"));
    String name = value("alertname");
    String where = value("labels.instance");
    String summary = value("summary");
    if (name.isEmpty() && summary.isEmpty()) {
      summary = value("title");
    }
    // With several alerts the hosts go last, where a cut costs least.
    return status
        + (count > 1 ? " (" + count + ")" : "")
        + prefixed(" ", name)
        + (count > 1 ? "" : prefixed(" on ", where))
        + prefixed(": ", summary)
        + (count > 1 ? prefixed(" - ", where) : "");
  }

  private String value(String name) {
    long resolved = alerts.stream().filter(AlertText::isResolved).count();
    long truncated = Math.max(0, notification.getInt("truncatedAlerts", 0));
    return switch (name) {
      case "status" -> status;
      case "count" -> String.valueOf(subjects.size() + truncated);
      case "firing" -> String.valueOf(alerts.size() - resolved);
      case "resolved" -> String.valueOf(resolved);
      case "alertname" -> value("labels.alertname");
      case "summary" ->
          Stream.of("summary", "description", "message")
              .map(key -> value("annotations." + key))
              .filter(text -> !text.isEmpty())
              .findFirst()
              .orElse("");
      case "title", "message" -> tidy(notification.getString(name, ""));
      default -> {
        String[] path = name.split("\\.", 2);
        yield tidy(
            subjects.stream()
                .map(
                    alert ->
                        alert.get(path[0]) instanceof JsonObject group
                            ? group.getString(path[1], "")
                            : "")
                .filter(text -> !text.isBlank())
                .distinct()
                .collect(Collectors.joining(", ")));
      }
    };
  }

  private static String tidy(String text) {
    return UNFIT
        .matcher(text.substring(0, Math.min(text.length(), MOST_OF_A_VALUE)))
        .replaceAll(" ")
        .strip();
  }

  private static String prefixed(String prefix, String text) {
    return text.isEmpty() ? "" : prefix + text;
  }

  private static boolean isResolved(JsonObject alert) {
    return alert.getString("status", "").equals("resolved");
  }
}
