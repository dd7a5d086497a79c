package org.textspool.upgrade;

import static java.util.Objects.requireNonNull;

import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.textspool.events.Event;
import org.textspool.events.EventTypes;
import org.textspool.events.MessageEvent;
import org.textspool.message.Teams;
import org.textspool.message.TextFit;
import org.textspool.store.Deliveries;
import org.textspool.store.Events;
import org.textspool.store.HookTable;
import org.textspool.store.Outages;
import org.textspool.store.Outbox;
import org.textspool.store.QueueSecret;
import org.textspool.store.Transaction;
import org.textspool.util.JsonText;

/** The history, and of it and the events that only hooks saw, what each hook has yet to take. */
final class HistoryImport {
  private static final Pattern PLAIN_HASH = Pattern.compile("\"textSha256\":\"(\\w+)\"");

  private final Importer importer;
  private final List<OldHook> hooks = new ArrayList<>();

  private Instant lastDay = Instant.EPOCH;

  /**
   * @param cursor how many bytes of each daily file it has read
   */
  private record OldHook(String name, List<String> types, JsonObject cursor) {}

  private record Head(LineReader rest, LineReader.Line line, Instant time) {}

  HistoryImport(Importer importer) {
    this.importer = importer;
  }

  void run() throws IOException {
    importer.files("hooks", this::hook);
    Map<LocalDate, List<Path>> days = new TreeMap<>();
    for (String folder : List.of("history", "events")) {
      for (Path file : importer.dailyFiles(folder)) {
        days.computeIfAbsent(Importer.dayOf(file).orElseThrow(), day -> new ArrayList<>())
            .add(file);
      }
    }
    days.keySet().stream()
        .map(day -> day.atStartOfDay(ZoneOffset.UTC).toInstant())
        .filter(importer.now()::isAfter)
        .forEach(day -> lastDay = day);
    for (List<Path> files : days.values()) {
      merge(files);
    }
    importer.files(
        "events",
        file -> {
          String name = Importer.nameOf(file);
          if (name.endsWith(".down")) {
            importer.object(
                file,
                mark ->
                    importer.write(
                        tx ->
                            new Outages(tx)
                                .note(name.replace(".down", ""), mark.getString("reason", ""))));
          }
        });
  }

  private void hook(Path folder) throws IOException {
    String name = Importer.nameOf(folder);
    // With the first state events are repeated, and none is missed.
    Path file =
        folder.resolve(
            JsonText.read(folder.resolve("state.json")).isPresent() ? "state.json" : "first.json");
    importer.object(
        file,
        state -> {
          List<String> types = state.getJsonArray("types").getValuesAs(JsonString::getString);
          hooks.add(new OldHook(name, types, requireNonNull(state.getJsonObject("cursor"))));
          importer.write(tx -> new HookTable(tx).register(name, types));
          for (JsonObject pending : state.getJsonArray("pending").getValuesAs(JsonObject.class)) {
            String data = pending.getString("line");
            Instant since = JsonText.instant(pending, "refusedSince");
            importer.write(
                since == null
                    ? tx -> new Outbox(tx).add(name, keyed(data, tx))
                    : tx ->
                        new Outbox(tx)
                            .addRefused(
                                name, keyed(data, tx), since, pending.getInt("strikes", 0)));
          }
          Instant failedAt = JsonText.instant(state, "failedAt");
          if (failedAt != null) {
            importer.write(
                tx -> new HookTable(tx).failed(name, state.getString("failure", ""), failedAt));
          }
        });
    Set<String> ids = new HashSet<>();
    importer.objects(
        folder.resolve("set-aside.jsonl"),
        aside -> {
          String data = aside.getJsonObject("event").getJsonObject("data").toString();
          if (ids.add(aside.getString("id"))) {
            importer.write(
                tx ->
                    new Outbox(tx)
                        .addSetAside(name, keyed(data, tx), aside.getString("reason", "")));
          }
        });
    Importer.lines(
        folder.resolve("lost"),
        line -> {
          Optional<LocalDate> day =
              Importer.dayOf(Path.of(line.text().replaceAll("[^0-9-]", "") + ".jsonl"));
          if (day.isPresent()) {
            importer.write(tx -> new HookTable(tx).lost(name, day.get()));
          }
        });
  }

  /** Each node wrote files of its own, and a message's events must stay in their order. */
  private void merge(List<Path> files) throws IOException {
    List<LineReader> open = new ArrayList<>();
    Queue<Head> heads = new PriorityQueue<>(Comparator.comparing(Head::time));
    try {
      for (Path file : files) {
        open.add(new LineReader(file));
        advance(open.get(open.size() - 1), heads);
      }
      for (Head head = heads.poll(); head != null; head = heads.poll()) {
        LineReader.Line line = head.line();
        importer.parse(line.place(), line.text(), json -> take(line, json));
        advance(head.rest(), heads);
      }
    } finally {
      IOUtils.close(open.toArray(Closeable[]::new));
    }
  }

  private static void advance(LineReader lines, Queue<Head> heads) throws IOException {
    LineReader.Line line = lines.next();
    if (line != null) {
      heads.add(new Head(lines, line, timeOf(line.text())));
    }
  }

  /** Every line begins with its time. A damaged one holds up no other. */
  private static Instant timeOf(String line) {
    String[] pieces = line.split("\"", 5);
    try {
      return pieces.length < 5 ? Instant.EPOCH : Instant.parse(pieces[3]);
    } catch (DateTimeException e) {
      return Instant.EPOCH;
    }
  }

  private void take(LineReader.Line line, JsonObject json) throws IOException {
    String file = importer.layout().state().relativize(line.file()).toString();
    Instant time = Instant.parse(json.getString("time"));
    if (json.containsKey("file")) {
      MessageEvent event = eventOf(json, time);
      String plain = JsonText.text(json, "textSha256");
      boolean isRecent = time.plus(Deliveries.PATIENCE).isAfter(lastDay);
      importer.write(
          tx -> {
            if (file.startsWith("history")) {
              Events.insert(
                  tx,
                  plain == null
                      ? event
                      : eventOf(
                          JsonText.with(json, "textHash", QueueSecret.of(tx).hex(plain)), time));
              Events.count(tx, event);
            }
            if (isRecent) {
              follow(event, new Deliveries(tx));
            }
          });
    }
    String type = EventTypes.of(json.getString("event")).orElse(null);
    for (OldHook hook : hooks) {
      if (type != null
          && (hook.types().isEmpty() || hook.types().contains(type))
          && line.offset() >= JsonText.number(hook.cursor(), file)) {
        importer.write(tx -> new Outbox(tx).add(hook.name(), keyed(line.text(), tx)));
      }
    }
  }

  private static String keyed(String event, Transaction tx) throws IOException {
    QueueSecret secret = QueueSecret.of(tx);
    return PLAIN_HASH
        .matcher(event)
        .replaceAll(hash -> "\"textHash\":\"" + secret.hex(hash.group(1)) + "\"");
  }

  private static void follow(MessageEvent event, Deliveries deliveries) throws IOException {
    MessageEvent.Request request = event.request();
    MessageEvent.Content content = event.content();
    boolean isFinal = event.kind() == Event.DELIVERED || event.kind() == Event.UNDELIVERED;
    if (request != null && (isFinal || request.receiptAsked())) {
      deliveries.expect(event);
      if (isFinal) {
        deliveries.markTold(
            event, event.kind() == Event.DELIVERED && content != null && content.segments() > 1);
      }
    }
  }

  /** A line without {@code event} is of a message that was sent. */
  static MessageEvent eventOf(JsonObject json, Instant time) {
    return new MessageEvent(
        time,
        Event.labelled(json.getString("event", "sent")),
        json.getString("id"),
        json.getString("file"),
        JsonText.number(json, "execution"),
        !json.containsKey("gateway")
            ? null
            : new MessageEvent.Request(
                json.getInt("attempt", 0),
                json.getString("gateway"),
                JsonText.text(json, "gatewayId"),
                json.getBoolean("receiptAsked", false),
                JsonText.text(json, "reply"),
                json.getBoolean("unsubscribed", false)),
        !json.containsKey("to")
            ? null
            : new MessageEvent.Content(
                JsonText.text(json, "from"),
                json.getString("to"),
                JsonText.text(json, "ref"),
                TextFit.from(json),
                JsonText.text(json, "textHash"),
                json.getInt("segments", 0),
                JsonText.text(json, "encoding"),
                JsonText.text(json, "text")),
        json.getString("reason", ""),
        JsonText.text(json, "by"),
        Teams.NONE);
  }
}
