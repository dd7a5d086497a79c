package org.textspool.store;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.textspool.events.MessageEvent;

/** The calls that programs asked for with Kannel's {@code dlr-url} and {@code dlr-mask}. */
public record DlrRequests(Transaction tx) {
  /** Each allowed host is a hook, so one that is down delays no other. No user's has a hyphen. */
  public static final String HOOK_PREFIX = "dlr-";

  public static final List<String> TYPES =
      List.of(
          "message.sent",
          "message.delivered",
          "message.undelivered",
          "message.failed",
          "message.dropped",
          "message.duplicate");

  /** The member of an event in the outbox that has the URL. */
  public static final String URL = "dlrUrl";

  private static final int FAILED = 2;
  private static final int REFUSED = 16;
  private static final Duration KEPT = Duration.ofDays(30);

  /** Kannel's number for one of {@link #TYPES}, by the event's word. */
  public static int typeOf(String word) {
    return switch (word) {
      case "sent" -> 8;
      case "delivered" -> 1;
      case "undelivered" -> FAILED;
      default -> REFUSED;
    };
  }

  /** Takes the URLs by their messages' ids. */
  public void add(String hook, Map<String, String> urls, int mask, Instant now) throws IOException {
    new HookTable(tx).register(hook, TYPES);
    for (Map.Entry<String, String> url : urls.entrySet()) {
      tx.update(
          "INSERT INTO dlr_request VALUES (?, ?, ?, ?, ?)",
          url.getKey(),
          hook,
          url.getValue(),
          mask,
          now);
    }
  }

  /** Deletes some whose messages are long gone, and answers whether there may be more. */
  public boolean prune(Instant now) throws IOException {
    return pruneBefore(now.minus(KEPT)) > 0;
  }

  int pruneBefore(Instant then) throws IOException {
    return tx.update(
        "DELETE FROM dlr_request WHERE message IN (SELECT message FROM dlr_request r WHERE"
            + " since < ? AND NOT EXISTS (SELECT 1 FROM message m WHERE m.id = r.message) AND"
            + " NOT EXISTS (SELECT 1 FROM delivery d WHERE d.message = r.message) LIMIT 1000)",
        then);
  }

  /**
   * Empty if this hook is owed no call. Kannel also tells a refusal to one who asks for failures.
   */
  Optional<String> urlFor(String hook, MessageEvent event) throws IOException {
    int type = typeOf(event.kind().label());
    return tx.first(
        "SELECT url FROM dlr_request WHERE message = ? AND hook = ? AND (mask & ?) > 0",
        row -> row.text("url"),
        event.id(),
        hook,
        type == REFUSED ? REFUSED | FAILED : type);
  }
}
