package org.textspool.policy;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.textspool.events.Event;
import org.textspool.store.Alerts;
import org.textspool.store.Campaigns;
import org.textspool.store.Lines;
import org.textspool.store.MessageRow;
import org.textspool.store.Messages;
import org.textspool.store.QueueSecret;
import org.textspool.store.SpentKeys;

/**
 * The one place that decides whether a message repeats another: by its {@code dedupKey}, or by its
 * text within {@code repeat-window}, or by a later text about its alert. A plain message touches no
 * table.
 */
record Repeats(Limits limits, SpentKeys keys) {
  static final String QUEUED_ALREADY = "a message with this dedupKey is queued already";

  Clearance check(MessageRow row, Instant now) throws IOException {
    Long key = row.facts().keyHash();
    Optional<String> outdated =
        row.facts().alert() == null ? Optional.empty() : new Alerts(keys.tx()).whyOutdated(row);
    if (outdated.isPresent()) {
      return new Clearance.Duplicate(outdated.get(), true);
    }
    if (row.past().released()) {
      return Clearance.GO;
    }
    Clearance byKey = key == null ? Clearance.GO : byKey(row, key, now.minus(limits.dedupFor()));
    return byKey.equals(Clearance.GO) && repeatsText(row, now)
        ? new Clearance.Duplicate("the same text went to this number within repeat-window", true)
        : byKey;
  }

  /** Only a request that was accepted, or may have been, opens the window. */
  void onResult(MessageRow row, Event result, Instant now) throws IOException {
    Long text = row.plan().repeatHash();
    Duration window = limits.repeatWindow();
    if (result == Event.SENT) {
      keys.spendKey(row, SpentKeys.SENT, now);
      if (row.facts().alert() != null) {
        new Alerts(keys.tx()).told(row, now);
      }
    }
    if (text == null || window == null) {
      return;
    }
    if (result == Event.SENT || result == Event.IN_DOUBT) {
      keys.spend(text, new SpentKeys.Spent(0, result.label(), row.id()), now, window);
      Long line = row.plan().line();
      if (line != null) {
        new Lines(keys.tx()).review(line, text, now);
      }
    } else if (result == Event.FAILED) {
      keys.forgetDoubt(text, row.id());
    }
  }

  private Clearance byKey(MessageRow row, long key, Instant earliest) throws IOException {
    List<SpentKeys.Spent> before = new ArrayList<>(keys.since(key, earliest));
    SpentKeys.Spent holder = keys.holder(key, earliest).orElse(null);
    if (holder != null && !holder.message().equals(row.id()) && !isReplaced(holder.message())) {
      before.add(holder);
    }
    for (SpentKeys.Spent other : before) {
      if (other.textHash() == QueueSecret.of(keys.tx()).number(row.facts().textHash())) {
        String reason =
            switch (other.fate()) {
              case SpentKeys.SENT -> "a message with this dedupKey was sent";
              case SpentKeys.DROPPED, "withdrawn" ->
                  "a message with this dedupKey may have gone, and was dropped";
              default -> QUEUED_ALREADY;
            };
        return new Clearance.Duplicate(reason, false);
      }
    }
    return before.isEmpty() ? Clearance.GO : new Clearance.Refused(SpentKeys.CORRECTION, true);
  }

  /** A campaign's new message is queued before the one that it replaces is deleted. */
  private boolean isReplaced(String id) throws IOException {
    String tag = new Messages(keys.tx()).find(id).map(MessageRow::campaignTag).orElse(null);
    return tag != null && new Campaigns(keys.tx()).isOutdated(tag);
  }

  private boolean repeatsText(MessageRow row, Instant now) throws IOException {
    Long text = row.plan().repeatHash();
    Duration window = limits.repeatWindow();
    Instant sendAt = row.facts().sendAt();
    if (window == null || (sendAt != null && sendAt.isAfter(now))) {
      return false;
    }
    if (row.facts().alert() != null) {
      return new Alerts(keys.tx()).repeats(row, now.minus(window));
    }
    return text != null
        && keys.since(text, now.minus(window)).stream()
            .anyMatch(
                last ->
                    !last.fate().equals(SpentKeys.IN_DOUBT) || !last.message().equals(row.id()));
  }
}
