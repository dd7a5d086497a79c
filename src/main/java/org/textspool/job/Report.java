package org.textspool.job;

import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.stream.JsonGenerator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.util.JsonText;

/**
 * What an execution did. It is stored with the execution, so it is bounded: the history has all.
 *
 * @param details the first messages of each kind that were not simply sent
 * @param problem why it failed
 */
public record Report(
    Counts counts, List<MessageReport> details, List<String> notices, @Nullable String problem) {
  public static final Report EMPTY = new Report(Counts.ZERO, List.of(), List.of(), null);

  /** Enough to name every attempt that one crash can leave in doubt. */
  static final int MOST_IN_DOUBT = 1000;

  static final int MOST_OF_A_KIND = 100;
  static final int MOST_NOTICES = 20;

  public static Report failure(String problem) {
    return new Report(Counts.ZERO, List.of(), List.of(), problem);
  }

  /** The sum of this and a later execution of the same run. */
  public Report then(Report later, long stillDeferred) {
    Stream<MessageReport> lasting =
        Stream.concat(
                details.stream()
                    .filter(
                        detail ->
                            !Set.of(MessageReport.WAITING, Counts.LIMITED).contains(detail.kind())),
                later.details.stream())
            .filter(detail -> stillDeferred > 0 || !detail.kind().equals(Outcome.DEFERRED.label()));
    return new Report(
        counts.then(later.counts, stillDeferred),
        lasting.limit(MOST_IN_DOUBT).toList(),
        Stream.concat(notices.stream(), later.notices.stream())
            .distinct()
            .limit(MOST_NOTICES)
            .toList(),
        later.problem);
  }

  /**
   * With the same counts.
   *
   * @param isErased is asked about each recipient
   * @param mayTell is asked about what is said of no recipient in particular
   */
  public Report without(Predicate<String> isErased, Predicate<String> mayTell) {
    return new Report(
        counts,
        details.stream()
            .filter(
                detail ->
                    !(detail.to() == null
                        ? mayTell.test(detail.file() + " " + detail.reason())
                        : isErased.test(detail.to())))
            .toList(),
        notices.stream().filter(mayTell.negate()).toList(),
        problem);
  }

  /** Empty for a text that is no report. */
  public static Optional<Report> parse(String stored) {
    return JsonText.parse(stored).filter(json -> json.containsKey("messages")).map(Report::from);
  }

  /** The same text, unless the report changes. */
  public static String edit(String stored, UnaryOperator<Report> change) {
    return parse(stored)
        .flatMap(was -> Optional.of(change.apply(was)).filter(is -> !is.equals(was)))
        .map(is -> JsonText.line(is::writeTo))
        .orElse(stored);
  }

  public void writeTo(JsonGenerator json) {
    counts.writeTo(json);
    JsonText.optional(json, "problem", problem);
    json.writeStartArray("messages");
    details.forEach(detail -> detail.writeTo(json));
    json.writeEnd().writeStartArray("notices");
    notices.forEach(json::write);
    json.writeEnd();
  }

  public static Report from(JsonObject json) {
    return new Report(
        Counts.from(json),
        json.getJsonArray("messages").getValuesAs(MessageReport::from),
        json.getJsonArray("notices").getValuesAs(JsonString::getString),
        JsonText.text(json, "problem"));
  }
}
