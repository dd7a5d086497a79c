package org.textspool.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.textspool.app.Role;
import org.textspool.app.Users;
import org.textspool.message.Message;
import org.textspool.message.Recipient;
import org.textspool.sandbox.Behaviour;
import org.textspool.sandbox.Sandbox;
import org.textspool.spool.Enqueuer;
import org.textspool.spool.QueueLayout;
import org.textspool.util.BadInputException;
import org.textspool.util.Threads;

/** {@code serve} on a sample queue that keeps filling, against a sandbox that has bad moments. */
final class ServedDemo {
  private static final String USER = "demo";
  private static final int BACKLOG = 120;
  private static final List<String> TEXTS =
      List.of(
          "Your parcel is at locker %d.",
          "Reminder: your appointment is tomorrow in room %d.",
          "Your table, number %d, is ready.",
          "Paczka czeka w skrytce %d. Dziękujemy!");

  private final Invocation invocation;
  private final Path queue;
  private final Random random = new Random();
  private int count;

  ServedDemo(Invocation invocation, Path queue) {
    this.invocation = invocation;
    this.queue = queue;
  }

  int run() throws IOException, BadInputException, InterruptedException {
    String password = new Users(new QueueLayout(queue)).add(USER, Role.OPERATOR);
    add(BACKLOG);
    ScheduledExecutorService timer =
        Executors.newSingleThreadScheduledExecutor(Threads.named("demo"));
    try (Sandbox sandbox =
        new Sandbox(
            0, new Behaviour(Duration.ofMillis(300), null, 0, 0.03, 0, new Random()), line -> {})) {
      Future<?> unused =
          timer.scheduleWithFixedDelay(() -> add(random.nextInt(6)), 1, 1, TimeUnit.SECONDS);
      Map<String, String> settings = new HashMap<>(invocation.given());
      settings.putAll(Map.of("queue", queue.toString(), "url", sandbox.url(), "rate", "5/s"));
      return new Server(
              invocation,
              url ->
                  invocation
                      .console()
                      .say(
                          "Open %s and log in as %s with the password %s. Ctrl-C ends the demo."
                              .formatted(url, USER, password)))
          .run(settings);
    } finally {
      timer.shutdown();
    }
  }

  private synchronized void add(int howMany) {
    try {
      Enqueuer enqueuer = new Enqueuer(queue, Clock.systemUTC());
      for (int i = 0; i < howMany; i++) {
        String to =
            switch (count++ % 60) {
              case 7 -> Behaviour.UNKNOWN_NUMBER;
              case 23 -> Behaviour.TROUBLED_NUMBER;
              default -> "+1202555" + "01%02d".formatted(random.nextInt(90));
            };
        enqueuer.enqueue(
            Message.of(
                new Recipient(to),
                TEXTS.get(random.nextInt(TEXTS.size())).formatted(1 + random.nextInt(40))));
      }
    } catch (IOException | BadInputException e) {
      invocation.console().warn("no more sample messages can be queued: " + e.getMessage());
    }
  }
}
