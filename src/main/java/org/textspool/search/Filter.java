package org.textspool.search;

import java.time.Instant;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.textspool.format.Numbers;
import org.textspool.message.FileName;
import org.textspool.message.Recipient;
import org.textspool.util.BadInputException;

/**
 * Which messages a person means. Every part that is given must match.
 *
 * @param names file names or ids, of which any may match
 * @param reason a part of the reason, in either case
 * @param reasonKind one group of {@link Reasons}
 * @param period bounds the time of queueing, or of an event in the history
 * @param ids tells the ids of one sender's messages, which no query can
 */
public record Filter(
    Set<String> names,
    @Nullable Recipient to,
    @Nullable String ref,
    @Nullable String reason,
    @Nullable String reasonKind,
    @Nullable Query query,
    Period period,
    @Nullable Predicate<String> ids) {
  public static final Set<String> OPTIONS =
      Set.of("q", "to", "ref", "reason", "reason-kind", "since", "until", "older-than");
  public static final Filter ANY = named(Set.of());

  public static Filter named(Set<String> names) {
    return new Filter(names, null, null, null, null, null, Period.ALWAYS, null);
  }

  public static Filter to(Recipient phone) {
    return new Filter(Set.of(), phone, null, null, null, null, Period.ALWAYS, null);
  }

  static Filter of(Query query) {
    return new Filter(Set.of(), null, null, null, null, query, Period.ALWAYS, null);
  }

  static Filter during(Period period) {
    return new Filter(Set.of(), null, null, null, null, null, period, null);
  }

  /** Reads the {@link #OPTIONS}. */
  public static Filter parse(
      Collection<String> names,
      Map<String, String> options,
      Numbers numbers,
      ZoneId zone,
      Instant now)
      throws BadInputException {
    String to = options.get("to");
    String query = options.get("q");

    return new Filter(
        Set.copyOf(names),
        to == null ? null : numbers.parse(to),
        options.get("ref"),
        options.get("reason"),
        options.get("reason-kind"),
        query == null ? null : Query.parse(query, numbers),
        Period.parse(options, zone, now),
        null);
  }

  public Filter among(@Nullable Predicate<String> own) {
    return new Filter(names, to, ref, reason, reasonKind, query, period, own);
  }

  boolean takesId(String id) {
    return ids == null || ids.test(id);
  }

  /** A name that was asked for and is not among those found. */
  public Optional<String> firstNameMissingFrom(List<StoredMessage> found) {
    Set<String> missing = new TreeSet<>(names);
    found.forEach(item -> namesOf(item).forEach(missing::remove));
    return missing.stream().findFirst();
  }

  /** An id is one message's, while any number of files can have a name. */
  public boolean namesOnlyIds() {
    return !names.isEmpty() && names.stream().allMatch(name -> name.matches(FileName.ID));
  }

  private static List<String> namesOf(StoredMessage item) {
    String id = item.id();
    return id == null
        ? List.of(item.file(), item.name().toString())
        : List.of(item.file(), item.name().toString(), id);
  }
}
