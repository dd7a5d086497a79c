package org.textspool.app;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.textspool.events.MessageEvent;
import org.textspool.inbound.Callback;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Receipt;
import org.textspool.spool.IncomingFolder;
import org.textspool.spool.SpillFolder;
import org.textspool.store.Database;
import org.textspool.store.Deliveries;
import org.textspool.store.DlrRequests;
import org.textspool.store.Events;
import org.textspool.store.HookTable;
import org.textspool.store.Receipts;
import org.textspool.store.Store;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;
import org.textspool.util.JsonText;

/** A queue in which every feature has been used for Ann, whose texts all say "zebra", and Bob. */
abstract class PersonScene extends Scene {
  static final Pattern ANNS = Pattern.compile("202\\W{0,3}555\\W{0,3}0101|zebra|007a006500620072");

  void useEverything() throws Exception {
    drainer.set("history-text", "true").set("keep-sent", "7d").set("region", "US");
    drainer
        .set("answer.help", "We will call you")
        .set("recipient-rate", "50/h")
        .set("repeat-window", "1h");
    gateway.answer(
        request ->
            request.text().contains("refused")
                ? FakeGateway.Response.of(400, "cannot reach " + request.to().substring(1))
                : FakeGateway.Response.OK);
    for (String to : List.of(ANN, BOB)) {
      sendTo(to, to.equals(ANN) ? "zebra" : "public");
    }
    queue.put("OUT" + ANN + ".txt", "zebra refused by name");
    queue.put(
        "broken.json", "{\"to\": \"(202) 555-0101\", \"text\": \"zebra\", \"sendAt\": \"soon\"}");
    queue.put("note.txt", "call 202.555.0101 about the zebra");
    database()
        .change(
            Database.Durability.SYNCED,
            tx -> {
              new HookTable(tx).register("crm", List.of());
            });
    drainer.run();
    for (String to : List.of(ANN, BOB)) {
      afterwards(to, to.equals(ANN) ? "zebra" : "public");
    }
    queue.put(
        "both.json", "{\"to\": [\"%s\", \"%s\"], \"text\": \"for both\"}".formatted(ANN, BOB));
  }

  private void sendTo(String to, String word) throws Exception {
    String name = to.equals(ANN) ? "a" : "b";
    queue.put(
        name + "1.json", TestQueue.json(to, word + " sent", "ref", word + " ref", "dedupKey", "k"));
    queue.put(name + "2.json", TestQueue.json(to, word + " refused"));
    queue.put(
        name + "3.json", TestQueue.json(to, word + " later", "sendAt", "2040-01-01T00:00:00Z"));
    queue.put(name + "4.json", TestQueue.json(to, word + " alert", "alertKey", "disk"));
    drainer
        .service()
        .intake()
        .post("app", "key" + name, TestQueue.json(to, word + " posted").getBytes(UTF_8));
    Path sheet =
        Files.writeString(folder.resolve(name + ".csv"), "to,text\n" + to + "," + word + " row\n");
    cli.run(on("enqueue"), "--csv", sheet, "--to-column", "to", "--text", "{text}").expect(0);
    cli.run(on("enqueue"), "--csv", sheet, "--text", "{text} 2", "--replace", "now" + name)
        .expect(0);
    cli.run(
            on("enqueue"),
            "--csv",
            sheet,
            "--text",
            "{text} 3",
            "--replace",
            "later" + name,
            "--send-at",
            "2040-01-01T00:00:00Z")
        .expect(0);
  }

  private void afterwards(String to, String word) throws Exception {
    String name = to.equals(ANN) ? "a" : "b";
    queue.put(name + "5.json", TestQueue.json(to, word + " held"));
    cli.run(on("hold"), name + "5.json").expect(0);
    queue.put(name + "6.txt", "To: " + to.substring(1) + "\n\n" + word + " unseen");
    receive(IncomingMessage.of(name + "1", to, "", word + " reply", null));
    receive(IncomingMessage.of(name + "2", to, "", word + " half", null).asPart("7", 1, 2));
    new SpillFolder(drainer.wiring().layout())
        .add(
            Instant.now(),
            JsonText.of(
                Callback.ofMessages(
                    "main",
                    Instant.now(),
                    List.of(IncomingMessage.of(name + "3", to, "", word + " spilled", null)))));
    receive(IncomingMessage.of(name + "4", to, "+12025550199", "HELP", null));
    new IncomingFolder(drainer.wiring().layout(), drainer.clock)
        .draft(
            UUID.randomUUID().toString(),
            TestQueue.json(to, word + " answer", "from", "+12025550199"));

    Path staged =
        Files.createDirectories(queue.root().resolve(".textspool/staging/" + name + ".draft"));
    Files.writeString(staged.resolve("m.json"), TestQueue.json(to, word + " staged"));
    MessageEvent sent =
        queue.query("SELECT * FROM event WHERE file = ?", Events::read, name + "1.json").get(0);
    Instant now = drainer.clock.instant();
    database()
        .change(
            Database.Durability.SYNCED,
            tx -> {
              new Deliveries(tx).expect(sent);
              new DlrRequests(tx)
                  .add("dlr-x", Map.of(sent.id(), "http://localhost/?" + word), 31, now);
              new Receipts(tx, drainer.wiring().history())
                  .add(
                      "main",
                      Receipt.of("", "x" + name, Receipt.State.UNDELIVERED, "no " + to),
                      now);
              new HookTable(tx).failed("crm", "does not know " + ANN, now);
            });
  }

  void receive(IncomingMessage message) throws IOException {
    drainer.service().replies().store("main", List.of(message));
  }

  Database database() throws IOException {
    return drainer.wiring().openStore().database();
  }

  /** The files and tables that have the pattern, whichever there are. */
  List<String> placesWith(Pattern trace) throws Exception {
    List<String> places = new ArrayList<>();
    try (Stream<Path> files = Files.walk(queue.root())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String name = queue.root().relativize(file).toString();
        if (trace.matcher(name + bytesOf(file)).find()) {
          places.add(name);
        }
      }
    }
    Store store = drainer.wiring().openStore();
    String id = queue.query("SELECT id FROM queue", row -> row.text("id")).get(0);
    for (String table :
        !store.isShared()
            ? List.<String>of()
            : queue.query(
                "SELECT tablename FROM pg_tables WHERE starts_with(tablename, ?)",
                row -> row.text("tablename"),
                Store.prefixOf(id))) {
      // Bytes come in hex.
      String rows =
          String.join(
              "\n",
              queue.query(
                  "SELECT CAST(t AS text) AS r FROM " + table + " t", row -> row.text("r")));
      String plain =
          Pattern.compile("\\\\x((?:[0-9a-f]{2})++)")
              .matcher(rows)
              .replaceAll(
                  hex ->
                      Matcher.quoteReplacement(
                          new String(HexFormat.of().parseHex(hex.group(1)), ISO_8859_1)));
      if (trace.matcher(plain).find()) {
        places.add(table);
      }
    }
    return places;
  }

  /** Another process reads the state's files, since closing one would end this one's locks. */
  private static String bytesOf(Path file) throws IOException {
    return file.resolveSibling("").endsWith(".textspool")
        ? new String(
            new ProcessBuilder("cat", file.toString()).start().getInputStream().readAllBytes(),
            ISO_8859_1)
        : Files.readString(file, ISO_8859_1);
  }
}
