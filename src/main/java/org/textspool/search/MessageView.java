package org.textspool.search;

import jakarta.json.bind.annotation.JsonbPropertyOrder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Message;

/**
 * A message on disk, as {@code --json} and the API give it. {@code show} keeps this order.
 *
 * @param provisionalId for one without an id, the one that it gets if its sender keeps running
 * @param quietUntil set if only quiet hours keep it from going
 * @param version changes whenever the file does
 * @param written set for a file that makes no message
 */
@JsonbPropertyOrder({
  "state",
  "file",
  "storedAs",
  "id",
  "provisionalId",
  "to",
  "text",
  "priority",
  "from",
  "ref",
  "team",
  "queuedAt",
  "dueAt",
  "quietUntil",
  "attempts",
  "inDoubt",
  "reason",
  "version",
  "written"
})
public record MessageView(
    String state,
    String file,
    String storedAs,
    @Nullable String id,
    @Nullable String provisionalId,
    @Nullable String to,
    @Nullable String text,
    @Nullable String priority,
    @Nullable String from,
    @Nullable String ref,
    @Nullable String team,
    Instant queuedAt,
    @Nullable Instant dueAt,
    @Nullable Instant quietUntil,
    int attempts,
    int inDoubt,
    @Nullable String reason,
    String version,
    @Nullable RawContent written) {
  public static String versionOf(StoredMessage item) {
    return item.version().size() + "-" + item.version().modifiedNanos();
  }

  public static MessageView of(
      StoredMessage item, @Nullable Instant quietUntil, @Nullable RawContent written) {
    Message message = item.message();
    return new MessageView(
        item.state().label(),
        item.file(),
        item.name().toString(),
        item.id(),
        item.id() == null ? item.rowId() : null,
        item.to(),
        message == null ? null : message.text(),
        message == null ? null : message.schedule().priority().name().toLowerCase(Locale.ROOT),
        message == null ? null : message.from(),
        message == null ? null : message.ref(),
        message == null || message.team().isEmpty() ? null : message.team(),
        item.queuedAt().truncatedTo(ChronoUnit.MILLIS),
        item.dueAt(),
        quietUntil,
        item.attempts().charged(),
        item.attempts().inDoubt(),
        item.reason().isEmpty() ? null : item.reason(),
        versionOf(item),
        written);
  }
}
