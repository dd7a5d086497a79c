package org.textspool.inbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.message.Reply;
import org.textspool.testing.Cli;
import org.textspool.testing.Programs;
import org.textspool.util.JsonText;

/** A gateway repeats its calls to a {@code serve} that is killed, while the files are collected. */
@Tag("slow")
class KilledRepliesTest extends ReplyScene {
  private static final String SECRET = "test-callback-secret-0123";

  private final HttpClient client = HttpClient.newHttpClient();
  private final AtomicInteger begun = new AtomicInteger();
  private final AtomicBoolean calling = new AtomicBoolean(true);

  @Test
  void everyReplyMakesOneFileOneEventAndOneAnswer() throws Exception {
    String listen = "127.0.0.1:" + Programs.freePort();
    cli.set("TEXTSPOOL_CALLBACK_SECRET", SECRET).set("TEXTSPOOL_URL", gateway.url());
    cli.set("TEXTSPOOL_INCOMING_ID_AT", "id").set("TEXTSPOOL_INCOMING_FROM_AT", "from");
    cli.set("TEXTSPOOL_INCOMING_TEXT_AT", "text").set("TEXTSPOOL_ANSWER_HELP", "Call us");
    cli.run(on("pause")).expect(0);
    ExecutorService threads = Executors.newFixedThreadPool(8);
    List<Future<Integer>> callers =
        Stream.generate(() -> threads.submit(() -> call(listen))).limit(8).toList();
    List<Reply> files = new ArrayList<>();
    try {
      for (int kills = 0; kills < 6; kills++) {
        Cli.Child server = cli.start(on("serve"), "--listen", listen);
        int enough = begun.get() + 60;
        await().until(() -> files.addAll(collect()) && begun.get() > enough);
        server.kill();
        files.addAll(collect());
      }
      calling.set(false);
      cli.start(on("serve"), "--listen", listen);
      for (Future<Integer> caller : callers) {
        assertThat(caller.get(1, TimeUnit.MINUTES)).isPositive();
      }
    } finally {
      threads.shutdownNow();
    }
    upkeep();
    files.addAll(collect());

    assertThat(files).extracting(Reply::id).doesNotHaveDuplicates().hasSize(begun.get());
    assertThat(events("received")).map(Reply::from).containsExactlyInAnyOrderElementsOf(files);
    List<String> asked = files.stream().map(Reply::from).distinct().toList();
    await().until(() -> queue.waiting().size() >= asked.size());
    assertThat(queue.waiting())
        .map(name -> JsonText.read(queue.root().resolve(name)).orElseThrow().getString("to"))
        .containsExactlyInAnyOrderElementsOf(asked);
  }

  private int call(String listen) throws InterruptedException {
    int calls = 0;
    for (; calling.get(); calls++) {
      int id = begun.incrementAndGet();
      URI address =
          URI.create(
              "http://%s/callbacks/default/incoming?token=%s&from=%%2B120%d55501%02d&id=r%d&text=HELP"
                  .formatted(listen, SECRET, 1 + id / 100 % 9, id % 100, id));
      while (!isTaken(address)) {
        Thread.sleep(100);
      }
    }
    return calls;
  }

  private boolean isTaken(URI address) throws InterruptedException {
    try {
      return client
              .send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.discarding())
              .statusCode()
          == 200;
    } catch (IOException killed) {
      return false;
    }
  }
}
