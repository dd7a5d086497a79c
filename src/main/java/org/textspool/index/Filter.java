package org.textspool.index;

import jakarta.json.JsonObject;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.format.Numbers;
import org.textspool.message.Message;
import org.textspool.message.Recipient;
import org.textspool.spool.StoredMessage;
import org.textspool.util.BadInputException;
import org.textspool.util.Durations;
import org.textspool.util.JsonText;

/**
 * Which messages a person means. Every part that is given must match.
 *
 * @param names file names or ids, of which any may match
 * @param reason a part of the reason, in any case
 * @param before with {@code since}, bounds the time of queueing, or of an event in the history
 */
public record Filter(
    Set<String> names,
    @Nullable Recipient to,
    @Nullable String ref,
    @Nullable String reason,
    Instant since,
    Instant before) {
  public static final Set<String> OPTIONS = Set.of("to", "ref", "reason", "since", "older-than");
  public static final Filter ANY = named(Set.of());

  public static Filter named(Set<String> names) {
    return new Filter(names, null, null, null, Instant.EPOCH, Instant.MAX);
  }

  /** Reads the {@link #OPTIONS}. */
  public static Filter parse(
      Collection<String> names, Map<String, String> options, Numbers numbers, Instant now)
      throws BadInputException {
    String to = options.get("to");
    return new Filter(
        Set.copyOf(names),
        to == null ? null : numbers.parse(to),
        options.get("ref"),
        Optional.ofNullable(options.get("reason"))
            .map(text -> text.toLowerCase(Locale.ROOT))
            .orElse(null),
        ago("since", options, now).orElse(Instant.EPOCH),
        ago("older-than", options, now).orElse(Instant.MAX));
  }

  /** A name that was asked for and is not among those found. */
  public Optional<String> firstNameMissingFrom(List<StoredMessage> found) {
    Set<String> missing = new TreeSet<>(names);
    for (StoredMessage item : found) {
      Stream.of(item.id(), item.file(), item.name().toString())
          .filter(Objects::nonNull)
          .forEach(missing::remove);
    }
    return missing.stream().findFirst();
  }

  boolean matches(StoredMessage item) {
    Message message = item.message();
    return isNamed(item.id(), item.file(), item.name().toString())
        && matches(
            item.to(),
            message == null ? null : message.ref(),
            item.reason(),
            item.version().modified());
  }

  boolean matches(JsonObject event) {
    return isNamed(JsonText.text(event, "id"), event.getString("file"), null)
        && matches(
            JsonText.text(event, "to"),
            JsonText.text(event, "ref"),
            event.getString("reason", ""),
            Instant.parse(event.getString("time")));
  }

  private boolean matches(
      @Nullable String address, @Nullable String itsRef, String itsReason, Instant time) {
    return (to == null || to.address().equals(address))
        && (ref == null || ref.equals(itsRef))
        && (reason == null || itsReason.toLowerCase(Locale.ROOT).contains(reason))
        && (since.equals(Instant.EPOCH) || !time.isBefore(since))
        && time.isBefore(before);
  }

  private boolean isNamed(@Nullable String id, String file, @Nullable String storedAs) {
    return names.isEmpty()
        || names.contains(file)
        || (id != null && names.contains(id))
        || (storedAs != null && names.contains(storedAs));
  }

  private static Optional<Instant> ago(String name, Map<String, String> options, Instant now)
      throws BadInputException {
    try {
      return Optional.ofNullable(options.get(name)).map(Durations::parse).map(now::minus);
    } catch (IllegalArgumentException e) {
      throw new BadInputException(name + ": " + e.getMessage());
    }
  }
}
