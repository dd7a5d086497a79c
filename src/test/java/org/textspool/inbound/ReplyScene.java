package org.textspool.inbound;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.textspool.app.OptOutService;
import org.textspool.app.ReplyService;
import org.textspool.events.HookFolder;
import org.textspool.message.IncomingMessage;
import org.textspool.message.Reply;
import org.textspool.search.Page;
import org.textspool.testing.Scene;
import org.textspool.util.BadInputException;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/** A queue that replies arrive in, with a hook so that their events are kept. */
abstract class ReplyScene extends Scene {
  static final String OURS = "+12025550100";

  final List<String> warnings = new CopyOnWriteArrayList<>();
  final ReplyService service = new ReplyService(warnings::add);

  @BeforeEach
  void addHook() throws IOException {
    new HookFolder(queue.root().resolve(".textspool"), "app").register(List.of());
  }

  static IncomingMessage text(String from, String text) {
    return IncomingMessage.of(UUID.randomUUID().toString(), from, OURS, text, null);
  }

  void receive(IncomingMessage... messages) throws IOException {
    service.store(drainer.wiring(), "main", List.of(messages));
  }

  void upkeep() throws IOException {
    service.upkeep(drainer.wiring());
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
    List<JsonObject> events = new ArrayList<>();
    for (Path file : Disk.list(queue.root().resolve(".textspool/events"))) {
      Files.readAllLines(file).forEach(line -> events.add(JsonText.parse(line).orElseThrow()));
    }
    return events.stream().filter(event -> event.getString("event").equals(word)).toList();
  }

  List<Reply> history() throws IOException {
    return drainer.service().replies().list("", Page.ALL).replies();
  }

  List<String> optedOut() throws IOException, BadInputException {
    return drainer.service().optOuts().list("", Page.ALL).optOuts().stream()
        .map(OptOutService.OptOut::number)
        .toList();
  }
}
