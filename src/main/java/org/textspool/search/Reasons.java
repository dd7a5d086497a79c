package org.textspool.search;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.spool.StoredMessage;
import org.textspool.util.Sha256;

/** Messages counted by why they have not gone. */
public final class Reasons {
  static final int MOST_KINDS = 1000;

  /** Values, ids and positions differ between reasons that mean the same. */
  private static final Pattern VARYING = Pattern.compile("'[^']*'|[\\w-]*\\d[\\w-]{3,}");

  private final Map<String, Group> groups = new HashMap<>();
  private final @Nullable Instant asOf;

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

  Reasons() {
    this(null);
  }

  Reasons(@Nullable Instant asOf) {
    this.asOf = asOf;
  }

  /** Null for a message that has no reason. */
  static @Nullable String kindOf(StoredMessage item) {
    return item.reason().isEmpty()
        ? null
        : HexFormat.of()
            .toHexDigits(
                Sha256.firstLong(item.state() + VARYING.matcher(item.reason()).replaceAll("#")));
  }

  void add(StoredMessage item) {
    String kind = kindOf(item);
    if (kind != null) {
      add(new Reason(item.state().label(), item.reason(), 1, kind), item.version().modifiedNanos());
    }
  }

  void add(Reason reason, long oldestNanos) {
    if (groups.size() < MOST_KINDS || groups.containsKey(reason.kind())) {
      groups.merge(reason.kind(), new Group(reason, oldestNanos), Group::plus);
    }
  }

  public List<Reason> commonestFirst() {
    return groups.values().stream()
        .map(Group::reason)
        .sorted(
            Comparator.comparing(Reason::count)
                .reversed()
                .thenComparing(Reason::reason)
                .thenComparing(Reason::state))
        .toList();
  }

  /** Null if they are current. */
  public @Nullable Instant asOf() {
    return asOf;
  }
}
