package org.textspool.inbound;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.textspool.app.ReplyService;
import org.textspool.app.UseCases;
import org.textspool.message.IncomingMessage;
import org.textspool.message.OptOut;
import org.textspool.message.Reply;
import org.textspool.search.Conversations;
import org.textspool.search.Page;
import org.textspool.store.Database;
import org.textspool.testing.Scene;
import org.textspool.util.BadInputException;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/** A queue that replies arrive in, with a hook so that their events are kept. */
abstract class ReplyScene extends Scene {
  static final String OURS = "+12025550100";

  final List<String> warnings = new CopyOnWriteArrayList<>();

  @BeforeEach
  void addHook() throws IOException {
    database()
        .change(
            Database.Durability.LAZY,
            tx -> tx.update("INSERT INTO hook (name, types) VALUES ('app', '')"));
  }

  static IncomingMessage text(String from, String text) {
    return IncomingMessage.of(UUID.randomUUID().toString(), from, OURS, text, null);
  }

  void receive(IncomingMessage... messages) throws IOException {
    service(database()).store("main", List.of(messages));
  }

  void upkeep() throws IOException {
    service(database()).upkeep();
  }

  Database database() throws IOException {
    return drainer.wiring().openStore().database();
  }

  ReplyService service(Database database) throws IOException {
    ReplyService usual = new UseCases(drainer.wiring()).replies();
    return new ReplyService(database, usual.rules(), usual.folder(), usual.clock(), warnings::add);
  }

  /** Reads and deletes the files, as an application does. */
  List<Reply> collect() throws IOException {
    List<Reply> replies = new ArrayList<>();
    for (Path file : Disk.list(queue.root().resolve("incoming"))) {
      replies.add(Reply.from(JsonText.read(file).orElseThrow()));
      Files.delete(file);
    }
    return replies;
  }

  List<JsonObject> events(String word) throws IOException {
    return database()
        .read(
            tx ->
                tx.query(
                    "SELECT data FROM outbox ORDER BY seq",
                    row -> JsonText.parse(row.text("data")).orElseThrow()))
        .stream()
        .filter(event -> event.getString("event").equals(word))
        .toList();
  }

  List<Reply> history() throws IOException {
    return drainer
        .service()
        .conversations()
        .list(Conversations.Wanted.from(Set.of()), Page.ALL)
        .replies();
  }

  List<String> optedOut() throws IOException, BadInputException {
    return new UseCases(drainer.wiring())
        .optOuts().list("", Page.ALL).optOuts().stream().map(OptOut::number).toList();
  }

  /** Has the call die after so many steps, of which each transaction has one on either side. */
  boolean isCutOff(IncomingMessage message, int steps) throws IOException {
    Database real = database();
    AtomicInteger left = new AtomicInteger(steps);
    Runnable step =
        () -> {
          if (left.getAndDecrement() <= 0) {
            throw new CancellationException();
          }
        };
    InvocationHandler mortal =
        (proxy, method, arguments) -> {
          step.run();
          Object result = method.invoke(real, arguments);
          step.run();
          return result;
        };
    try {
      service(
              (Database)
                  Proxy.newProxyInstance(
                      getClass().getClassLoader(), new Class<?>[] {Database.class}, mortal))
          .store("main", List.of(message));
      return false;
    } catch (CancellationException e) {
      return true;
    }
  }
}
