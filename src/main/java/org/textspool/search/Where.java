package org.textspool.search;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.message.FileName;
import org.textspool.message.Recipient;

/** A {@link Filter} as SQL. Values are always bound. */
final class Where {
  private static final int MOST_FOLDED_LETTERS = 200;
  private static final String NEVER = "1 = 0";

  private final StringJoiner sql = new StringJoiner(") AND (", " WHERE (", ")").add("1 = 1");
  private final List<@Nullable Object> values = new ArrayList<>();

  /**
   * For {@code message}, and for all of the filter but its kind of reason.
   *
   * @param files what its names stand for
   * @param malformed the ids of files that make no message, but name what the filter asks for
   */
  static Where messages(Filter filter, List<FileName> files, List<String> malformed) {
    Where where = new Where();
    if (!filter.names().isEmpty()) {
      where.and(where.messageNamed(filter.names(), files));
    }
    where.and(
        where.content(
                filter, text -> where.messageNamed(Set.of(text), List.of(FileName.typed(text))))
            + " OR "
            + where.in("id", malformed));
    where.reason("why", filter);
    return where.during("queued_at", filter.period(), Where::nanos);
  }

  /**
   * @param kinds none stands for all
   */
  static Where events(Set<String> kinds, Filter filter) {
    Where where = new Where();
    if (kinds.contains(Outcomes.RESENT)) {
      where.and(
          "kind = 'in-doubt' AND EXISTS (SELECT 1 FROM (SELECT message AS m, attempt AS a, kind AS"
              + " k FROM event) later WHERE m = message AND a > attempt AND k IN ('sent',"
              + " 'in-doubt'))");
    } else if (!kinds.isEmpty()) {
      where.and(where.in("kind", kinds));
    }
    if (!filter.names().isEmpty()) {
      where.and(where.eventNamed(filter.names()));
    }
    where.and(
        filter.reasonKind() == null
            ? where.content(filter, text -> where.eventNamed(Set.of(text)))
            : NEVER);
    where.reason("reason", filter);
    return where.during("time", filter.period(), time -> time);
  }

  /** Times that a person can type reach beyond what nanoseconds in a long can. */
  static long nanos(Instant time) {
    return TimeUnit.NANOSECONDS.convert(Duration.ofSeconds(time.getEpochSecond(), time.getNano()));
  }

  /** Its values follow those that {@link #in} has bound for it. */
  Where and(String condition, Object... bound) {
    sql.add(condition);
    Collections.addAll(values, bound);
    return this;
  }

  /** Binds the values, so the answer must go into the next condition. */
  String in(String column, Collection<String> among) {
    values.addAll(among);
    return among.isEmpty() ? NEVER : column + " IN (?" + ", ?".repeat(among.size() - 1) + ")";
  }

  String sql() {
    return sql.toString();
  }

  /** With those of what stands before the conditions. */
  @Nullable Object[] values(Object... before) {
    return Stream.concat(Arrays.stream(before), values.stream()).toArray();
  }

  private String messageNamed(Set<String> names, List<FileName> files) {
    List<String> escaped = files.stream().map(FileName::escaped).toList();
    return String.join(" OR ", in("id", idsAmong(names)), in("name", escaped), in("file", escaped));
  }

  private String eventNamed(Set<String> names) {
    return in("message", idsAmong(names)) + " OR " + in("file", names);
  }

  private String content(Filter filter, UnaryOperator<String> named) {
    StringJoiner all = new StringJoiner(" AND ").setEmptyValue("1 = 1");
    if (filter.to() != null) {
      all.add(in("recipient", Recipient.spellingsOf(filter.to().address())));
    }
    if (filter.ref() != null) {
      all.add(in("ref", List.of(filter.ref())));
    }
    Query query = filter.query();
    if (query != null) {
      StringJoiner any = new StringJoiner(" OR ", "(", ")").add(named.apply(query.text()));
      any.add(contains("ref", query.text()));
      any.add(in("recipient", query.spellings()));
      if (query.ending() != null) {
        any.add("recipient LIKE ?");
        values.add("%" + query.ending());
      }
      all.add(any.toString());
    }
    return all.toString();
  }

  private void reason(String column, Filter filter) {
    if (filter.reason() != null && !filter.reason().isEmpty()) {
      and(contains(column, filter.reason()));
    }
  }

  private Where during(String column, Period period, Function<Instant, Object> stored) {
    return period.equals(Period.ALWAYS)
        ? this
        : and(
            column + " >= ? AND " + column + " < ?",
            stored.apply(period.since()),
            stored.apply(period.until()));
  }

  /** Both databases know the cases of ASCII only, so the part's other letters are replaced. */
  private String contains(String column, String part) {
    List<String> letters =
        (part + part.toLowerCase(Locale.ROOT) + part.toUpperCase(Locale.ROOT))
            .codePoints()
            .filter(letter -> letter > Byte.MAX_VALUE)
            .distinct()
            .mapToObj(Character::toString)
            .filter(letter -> !Query.fold(letter).equals(letter))
            .limit(MOST_FOLDED_LETTERS)
            .toList();
    letters.forEach(letter -> Collections.addAll(values, letter, Query.fold(letter)));
    values.add("%" + Query.fold(part).replaceAll("[!%_]", "!$0") + "%");
    return "%slower(%s)%s LIKE ? ESCAPE '!'"
        .formatted("replace(".repeat(letters.size()), column, ", ?, ?)".repeat(letters.size()));
  }

  private static List<String> idsAmong(Set<String> names) {
    return names.stream().filter(name -> name.matches(FileName.ID)).toList();
  }
}
