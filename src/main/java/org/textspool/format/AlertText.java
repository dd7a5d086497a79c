package org.textspool.format;

import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Segments;
import org.textspool.message.TextFit;
import org.textspool.util.BadInputException;
import org.textspool.util.JsonText;

/** One short text for a notification from Alertmanager or Grafana, which share a format. */
public final class AlertText {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{([\\w.]+)}");
  private static final Pattern KNOWN =
      Pattern.compile(
          "status|alertname|summary|count|firing|resolved|title|message|(labels|annotations)\\.\\w+");

  /** Alerts quote logs, and a page must not fail over a colour code or half a character. */
  private static final Pattern UNFIT = Pattern.compile("[\\p{Cc}\\p{Cs}\\ufffd\\s]+");

  /** Stands for an empty value. No value can hold it, and {@link #HOLE} takes it out again. */
  private static final String NOTHING = "\0";

  /** An empty value, with the brackets around it and the word or sign that leads up to it. */
  private static final Pattern HOLE =
      Pattern.compile(
          "(?: (?:on|at|in|for|from|of) | ?[-:,/@|] ?|"
              + " )?(?:\\w+=)?(?:\\(\\x00\\)|\\[\\x00]|\\x00)");

  /** What Prometheus leaves in an annotation that names a label which the alert lacks. */
  private static final String NO_VALUE = "<no value>";

  private static final Set<String> MILD = Set.of("warning", "info", "low", "none");
  private static final int MOST_OF_A_VALUE = 1000;
  private static final int SEGMENTS = 2;

  private final JsonObject notification;
  private final List<JsonObject> alerts;

  /** Those that the status is about: a firing group can hold resolved alerts. */
  private final List<JsonObject> subjects;

  private final String status;

  /** How many more the sender has left out. */
  private final long unlisted;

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
    unlisted = Math.max(0, notification.getInt("truncatedAlerts", 0));
    List<JsonObject> firing = alerts.stream().filter(alert -> !isResolved(alert)).toList();
    boolean fires =
        !firing.isEmpty()
            || (unlisted > 0 && notification.getString("status", "").equals("firing"));
    // The urgent ones come first, where no cut reaches them.
    subjects =
        (fires ? firing : alerts).stream().sorted(Comparator.comparing(AlertText::isMild)).toList();
    status = fires ? "FIRING" : "RESOLVED";
  }

  /** Returns the template, or fails with the placeholders that there are. */
  public static String checked(String template) {
    if (template.length() > MOST_OF_A_VALUE) {
      throw new IllegalArgumentException("give at most " + MOST_OF_A_VALUE + " characters");
    }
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
    String text = template == null ? "" : filled(template);
    text = text.isEmpty() ? usual() : text;
    return Segments.of(text).count() > SEGMENTS
        ? TextFit.NONE.withCutTo(SEGMENTS).applyTo(text)
        : text;
  }

  /** As a message's member. */
  public String priority() {
    return described().stream().allMatch(AlertText::isMild) ? "normal" : "high";
  }

  /** The same for all notifications of which each takes the place of the one before. */
  public String group() {
    Object key =
        notification.containsKey("groupKey")
            ? notification.get("groupKey")
            : alerts.stream().map(AlertText::fingerprint).sorted().toList();
    return notification.get("receiver") + " " + key;
  }

  /** The same for a retried delivery, and different once an alert begins or ends. */
  public String identity() {
    return status
        + " "
        + unlisted
        + " "
        + alerts.stream()
            .map(
                alert -> fingerprint(alert) + " " + isResolved(alert) + " " + alert.get("startsAt"))
            .sorted()
            .toList();
  }

  private String filled(String template) {
    String text =
        PLACEHOLDER
            .matcher(template)
            .replaceAll(
                found -> {
                  String value = value(found.group(1));
                  return value.isEmpty() ? NOTHING : Matcher.quoteReplacement(value);
                });
    String whole = HOLE.matcher(text).replaceAll("");
    return (whole.equals(text) ? text : whole.replaceFirst("^\\s*[-:,/@|]* ", "")).strip();
  }

  /** Where none that fires is listed, what the group has in common stands in for them. */
  private List<JsonObject> described() {
    return !subjects.isEmpty()
        ? subjects
        : List.of(
            JsonText.PROVIDER
                .createObjectBuilder()
                .add(
                    "labels",
                    notification.getOrDefault(
                        "commonLabels", alerts.get(0).getOrDefault("labels", JsonValue.NULL)))
                .add("annotations", notification.getOrDefault("commonAnnotations", JsonValue.NULL))
                .build());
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
        + (status.equals("RESOLVED") && unlisted > 0
            ? " (" + unlisted + " more may still fire)"
            : "")
        + prefixed(" ", name)
        + (count > 1 ? "" : prefixed(" on ", where))
        + prefixed(": ", summary)
        + (count > 1 ? prefixed(" - ", where) : "");
  }

  private String value(String name) {
    long resolved = alerts.stream().filter(AlertText::isResolved).count();

    return switch (name) {
      case "status" -> status;
      case "count" -> String.valueOf(subjects.size() + (status.equals("FIRING") ? unlisted : 0));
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
            described().stream()
                .map(alert -> member(alert, path[0], path[1]))
                .filter(text -> !text.isBlank())
                .distinct()
                .collect(Collectors.joining(", ")));
      }
    };
  }

  private static String tidy(String text) {
    String fit =
        UNFIT.matcher(text.substring(0, Math.min(text.length(), MOST_OF_A_VALUE))).replaceAll(" ");
    return HOLE.matcher(fit.replace(NO_VALUE, NOTHING)).replaceAll("").strip();
  }

  private static String member(JsonObject alert, String kind, String name) {
    return alert.get(kind) instanceof JsonObject group ? group.getString(name, "") : "";
  }

  private static boolean isMild(JsonObject alert) {
    return MILD.contains(member(alert, "labels", "severity").strip().toLowerCase(Locale.ROOT));
  }

  private static String fingerprint(JsonObject alert) {
    return alert
        .getOrDefault("fingerprint", alert.getOrDefault("labels", JsonValue.NULL))
        .toString();
  }

  private static String prefixed(String prefix, String text) {
    return text.isEmpty() ? "" : prefix + text;
  }

  private static boolean isResolved(JsonObject alert) {
    return alert.getString("status", "").equals("resolved");
  }
}
