package org.textspool.store;

import jakarta.json.JsonObject;
import jakarta.json.stream.JsonGenerator;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import org.textspool.events.EventTypes;
import org.textspool.events.MessageEvent;
import org.textspool.message.Teams;
import org.textspool.util.JsonText;

/**
 * Keeps each event for the hooks that take it. It is written in the transaction of what happened,
 * so a hook is owed exactly the events that took effect. Without such a hook, no JSON is built.
 */
public record Outbox(Transaction tx) {
  private record Taker(String hook, String team) {
    boolean hears(String owner) {
      return team.isEmpty() || team.equals(owner);
    }
  }

  /**
   * Posts an event that is about no queued message.
   *
   * @param word one that {@link EventTypes} knows
   * @param members those that follow {@code time} and {@code event}; a team's hook gets it only if
   *     they name that {@code team}
   */
  public void post(String word, Instant time, Consumer<JsonGenerator> members) throws IOException {
    List<Taker> hooks = takersOf(word);
    if (!hooks.isEmpty()) {
      String when = time.truncatedTo(ChronoUnit.MILLIS).toString();
      String data =
          JsonText.line(json -> members.accept(json.write("time", when).write("event", word)));
      String team = JsonText.parse(data).orElseThrow().getString("team", Teams.NONE);
      for (Taker taker : hooks) {
        if (taker.hears(team)) {
          add(taker.hook(), data);
        }
      }
    }
  }

  /**
   * Keeps an event for one hook, behind those that it has, and returns its number.
   *
   * @param data a JSON object whose {@code event} is a word that {@link EventTypes} knows
   */
  public long add(String hook, String data) throws IOException {
    JsonObject json = JsonText.parse(data).orElseThrow();
    return insert(
        hook,
        json.getString("event"),
        json.getString("id", json.getString("gateway", json.getString("to", ""))),
        Instant.parse(json.getString("time")),
        data);
  }

  /** As {@link #add}, for an event that the hook has refused before. */
  public void addRefused(String hook, String data, Instant since, int strikes) throws IOException {
    tx.update(
        "UPDATE outbox SET state = 'refused', refused_since = ?, strikes = ? WHERE seq = ?",
        since,
        strikes,
        add(hook, data));
  }

  /** As {@link #add}, for an event that has been given up. */
  public void addSetAside(String hook, String data, String reason) throws IOException {
    tx.update(
        "UPDATE outbox SET state = 'aside', reason = ? WHERE seq = ?", reason, add(hook, data));
  }

  void post(MessageEvent event) throws IOException {
    String word = event.kind().label();
    for (Taker taker : takersOf(word)) {
      String hook = taker.hook();
      boolean calls = hook.startsWith(DlrRequests.HOOK_PREFIX);
      String url = calls ? new DlrRequests(tx).urlFor(hook, event).orElse(null) : null;
      if (calls ? url != null : taker.hears(event.team())) {
        String data =
            JsonText.line(
                json -> {
                  event.writeTo(json);
                  JsonText.optional(json, DlrRequests.URL, url);
                });
        insert(hook, word, event.id(), event.time(), data);
      }
    }
  }

  private List<Taker> takersOf(String word) throws IOException {
    String type = tx.isEmpty("hook") ? null : EventTypes.of(word).orElse(null);
    return type == null
        ? List.of()
        : tx.query(
            "SELECT name, team FROM hook WHERE types = '' OR types LIKE '%,' || ? || ',%'",
            row -> new Taker(row.text("name"), row.text("team")), type);
  }

  private long insert(String hook, String word, String subject, Instant time, String data)
      throws IOException {
    return tx.number(
        "INSERT INTO outbox (hook, type, subject, time, data) VALUES (?, ?, ?, ?, ?) RETURNING seq",
        hook,
        EventTypes.of(word).orElseThrow(),
        subject,
        time,
        data);
  }
}
