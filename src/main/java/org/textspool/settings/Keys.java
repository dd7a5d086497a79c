package org.textspool.settings;

import java.util.List;
import java.util.stream.Stream;

/** The settings of a queue and a run. Those of a gateway are in {@link GatewayKeys}. */
public final class Keys {
  public static final Key QUEUE = Key.open("queue", "DIR", null, "The folder of waiting messages.");
  public static final Key CONFIG =
      Key.open("config", "FILE", null, "A properties file of textspool.* settings.");
  public static final Key DATABASE =
      Key.unstored(
          "database",
          "URL",
          "PostgreSQL, to share the queue with other nodes, or the path of a SQLite file.");
  public static final Key DATABASE_PASSWORD = Key.secret("database-password", "Its password.");
  public static final Key REGION =
      Key.open("region", "CC", null, "The country of numbers without a plus, or international.");
  public static final Key CHARSET =
      Key.open("charset", "NAME", "UTF-8", "The encoding of files that declare none.");
  public static final Key TIME_ZONE =
      Key.open("time-zone", "ZONE", null, "For quiet hours and for times without an offset.");
  public static final Key NUMBER_CHECK =
      Key.open(
          "number-check",
          "plan|e164",
          "plan",
          "With e164, any number of a plus and up to 15 digits passes.");
  public static final Key IGNORE_FROM =
      Key.toggle("ignore-from", "Do not use the sender that a file names.");

  public static final Key WORKERS = Key.open("workers", "N", "4", "The most requests in flight.");
  public static final Key IN_DOUBT =
      Key.open(
          "in-doubt", "resend|hold|reroute", "resend", "For a message that may have been sent.");
  public static final Key IN_DOUBT_HIGH =
      Key.open(
          "in-doubt-high",
          "resend|hold|reroute",
          null,
          "The same for high priority. Default: as in-doubt, but reroute for resend where there is"
              + " a fallback.");
  public static final Key DOUBT_WAIT =
      Key.open(
          "doubt-wait",
          "TIME",
          null,
          "How long a message in doubt waits for evidence. Default: 2m with receipts, else 0.");
  public static final Key RECEIPT_POLL =
      Key.open(
          "receipt-poll",
          "TIME|off",
          "off",
          "Ask the gateway for receipts, first after this time.");
  public static final Key GROUP_LEASE =
      Key.open(
          "group-lease",
          "TIME",
          "8s",
          "How long a node of a group may be silent before it counts as dead.");
  public static final Key WATCH = Key.toggle("watch", "Stay, and send new files as they come.");
  public static final Key WAIT = Key.toggle("wait", "Stay until nothing deferred is left.");
  public static final Key ORDERED =
      Key.toggle("ordered", "One message at a time for each recipient, oldest first.");
  public static final Key SETTLE =
      Key.open("settle", "TIME", "1s", "How long a file must be unchanged before it is read.");
  public static final Key BACKOFF =
      Key.open("backoff", "TIME", "30s", "The first wait of a deferred message; it doubles.");
  public static final Key BACKOFF_MAX =
      Key.open("backoff-max", "TIME", "1h", "The longest such wait.");
  public static final Key RETRY_FOR =
      Key.open("retry-for", "TIME", "3d", "A message that is deferred for this long fails.");
  public static final Key RETRY_AFTER_MAX =
      Key.open("retry-after-max", "TIME", "5m", "The longest Retry-After that is honoured.");
  public static final Key GIVE_UP_AFTER =
      Key.open("give-up-after", "TIME", "1m", "How long an outage may last, unless watching.");
  public static final Key LIFETIME =
      Key.open("lifetime", "TIME", null, "A message fails as expired this long after queueing.");
  public static final Key QUIET_HOURS =
      Key.open("quiet-hours", "21:00-08:00", null, "Send nothing then, by time-zone.");
  public static final Key QUIET_ZONE =
      Key.open(
          "quiet-hours-zone",
          "time-zone|recipient",
          "time-zone",
          "Whose clock the quiet hours follow.");
  public static final Key QUIET_HIGH =
      Key.open("quiet-hours-high", "pass|wait", "pass", "What high priority does in quiet hours.");
  public static final Key OPT_OUT =
      Key.open("opt-out", "FILE", null, "Numbers and prefixes that must get nothing.");
  public static final Key FILE_EVENTS =
      Key.open(
          "file-events", "on|off", "on", "Use the file system's events to see new files sooner.");
  public static final Key HISTORY =
      Key.open("history", "TIME|forever|off", "90d", "How long the history is kept.");
  public static final Key HISTORY_TEXT =
      Key.toggle("history-text", "Keep the texts in the history, not only their hashes.");
  public static final Key RETENTION =
      Key.open(
          "retention",
          "TIME|off",
          "off",
          "Remove failed, held and sent messages, and replies, at this age.");
  public static final Key SCHEDULE =
      Key.open("schedule", "TIME|HH:MM,...", null, "On a server: when to start the job.");

  /** What every command takes. */
  public static final List<Key> PLACE = List.of(QUEUE, CONFIG, DATABASE);

  /** What reading a message depends on. */
  public static final List<Key> READING =
      List.of(REGION, CHARSET, TIME_ZONE, NUMBER_CHECK, IGNORE_FROM);

  public static final List<Key> RUN =
      List.of(
          WORKERS,
          IN_DOUBT,
          IN_DOUBT_HIGH,
          DOUBT_WAIT,
          RECEIPT_POLL,
          WATCH,
          WAIT,
          ORDERED,
          SETTLE,
          BACKOFF,
          BACKOFF_MAX,
          RETRY_FOR,
          RETRY_AFTER_MAX,
          GIVE_UP_AFTER,
          LIFETIME,
          QUIET_HOURS,
          QUIET_ZONE,
          QUIET_HIGH,
          OPT_OUT,
          MessageKeys.CUT,
          MessageKeys.TRANSLITERATE,
          LimitKeys.DEDUP_FOR,
          LimitKeys.REPEAT_WINDOW,
          LimitKeys.RECIPIENT_RATE,
          LimitKeys.DAILY_LIMIT,
          LimitKeys.ALLOW_PREFIXES,
          CallbackKeys.PUBLIC_URL,
          FILE_EVENTS,
          GROUP_LEASE,
          HISTORY,
          HISTORY_TEXT,
          RETENTION,
          ReplyKeys.HISTORY_REPLIES,
          ReplyKeys.STOP_WORDS,
          ReplyKeys.START_WORDS,
          ReplyKeys.PARTS_WAIT,
          ReplyKeys.REPLY_WINDOW,
          HookKeys.KEEP_SENT,
          HookKeys.HOOK_WAIT);

  private Keys() {}

  /** Every setting that has no gateway's name in front. */
  public static List<Key> all() {
    return Stream.of(
            PLACE,
            READING,
            RUN,
            List.of(DATABASE_PASSWORD, SCHEDULE),
            GatewayKeys.unnamed(),
            ServerKeys.ALL)
        .flatMap(List::stream)
        .toList();
  }
}
