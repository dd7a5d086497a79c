package org.textspool.search;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.textspool.util.Sha256;

/** Messages counted by why they have not gone. */
public final class Reasons {
  private static final int MOST_KINDS = 1000;

  /**
   * Values, ids and positions differ between reasons that mean the same. An error's code does not.
   */
  private static final Pattern VARYING =
      Pattern.compile(
          "(?i)'[^']*'|(?<![\\w-])(?<!(code|error|status)\\W{1,4})((?=([a-z_-]*+\\d){7})[\\w-]+|(?=[a-f]*\\d)[a-f0-9]{8,})"
              + "|(?<=(\\bid|[a-z_](?-i:Id)|_id|ref|line|column|offset)\\W{1,4})(?=[a-z_-]*\\d)[\\w-]+");

  private final Map<String, Group> groups = new HashMap<>();

  /**
   * A reason, in the words of the oldest message that has it.
   *
   * @param kind names the group, for the filter {@code reason-kind}
   */
  public record Reason(String state, String reason, long count, String kind) {}

  private record Group(Reason reason, long oldestNanos) {
    Group plus(Group other) {
      Group older = other.oldestNanos < oldestNanos ? other : this;
      return new Group(
          new Reason(
              reason.state(),
              older.reason.reason(),
              reason.count() + other.reason.count(),
              reason.kind()),
          older.oldestNanos);
    }
  }

  static String kindOf(String state, String reason) {
    String likeness = state.toUpperCase(Locale.ROOT) + VARYING.matcher(reason).replaceAll("#");
    return HexFormat.of().toHexDigits(Sha256.firstLong(likeness));
  }

  void add(String state, String reason, long count, long oldestNanos) {
    String kind = kindOf(state, reason);
    if (groups.size() < MOST_KINDS || groups.containsKey(kind)) {
      groups.merge(
          kind, new Group(new Reason(state, reason, count, kind), oldestNanos), Group::plus);
    }
  }

  List<Reason> commonestFirst() {
    return groups.values().stream()
        .map(Group::reason)
        .sorted(
            Comparator.comparing(Reason::count)
                .reversed()
                .thenComparing(Reason::reason)
                .thenComparing(Reason::state))
        .toList();
  }
}
