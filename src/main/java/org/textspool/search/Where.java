package org.textspool.search;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.textspool.spool.MessageState;
import org.textspool.util.JsonText;

/**
 * A choice of states and a {@link Filter}, as SQL over {@link FileRows}. Values are always bound.
 */
final class Where {
  private static final String AMONG = " IN (SELECT value FROM json_each(?, '$.names'))";
  private static final List<String> NAMES =
      List.of("iif(shown_name IS NULL, name, shown_name)", "original_name", "id");

  private final StringJoiner sql = new StringJoiner(") AND (", " WHERE (", ")");
  private final List<@Nullable Object> values = new ArrayList<>();

  Where(Set<MessageState> states, Filter filter, Instant now) {
    String scheduled = "send_at > " + FileRows.micros(now);
    String labels =
        states.stream().map(state -> "'" + state.name() + "'").collect(Collectors.joining(", "));
    Query query = filter.query();
    if (query != null) {
      add(
          anyName(" = ?")
              + " OR recipient = ? OR instr(folded_ref, ?)"
              + (query.ending() == null ? "" : " OR recipient GLOB '*" + query.ending() + "'"),
          query.text(),
          query.text(),
          query.text(),
          query.address(),
          Query.fold(query.text()));
    }
    if (!filter.names().isEmpty()) {
      String names =
          JsonText.line(
              json -> {
                json.writeStartArray("names");
                filter.names().forEach(json::write);
                json.writeEnd();
              });
      add(anyName(AMONG), names, names, names);
    }
    if (filter.to() != null) {
      add("recipient = ?", filter.to().address());
    }
    if (filter.ref() != null) {
      add("ref = ?", filter.ref());
    }
    // A message that waits for its send time shows no reason.
    if (filter.reason() != null && !filter.reason().isEmpty()) {
      add("instr(folded_reason, ?) AND NOT " + scheduled, filter.reason());
    }
    if (filter.reasonKind() != null) {
      add("kind = ? AND NOT " + scheduled, filter.reasonKind());
    }
    if (!filter.period().equals(Period.ALWAYS)) {
      add(
          "modified >= ? AND modified < ?",
          FileRows.nanos(filter.period().since()),
          FileRows.nanos(filter.period().until()));
    }
    add(
        "CASE WHEN %s THEN %s ELSE state IN (%s) END"
            .formatted(scheduled, states.contains(MessageState.SCHEDULED), labels));
  }

  String sql() {
    return sql.toString();
  }

  @Nullable Object[] values() {
    return values.toArray();
  }

  private static String anyName(String test) {
    return NAMES.stream().map(column -> column + test).collect(Collectors.joining(" OR "));
  }

  private void add(String condition, @Nullable Object... bound) {
    sql.add(condition);
    values.addAll(Arrays.asList(bound));
  }
}
