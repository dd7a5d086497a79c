package org.textspool.cli;

import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.textspool.app.Role;
import org.textspool.app.UseCases;
import org.textspool.app.Wiring;
import org.textspool.message.Teams;
import org.textspool.sandbox.Behaviour;
import org.textspool.sandbox.Sandbox;
import org.textspool.settings.CallbackKeys;
import org.textspool.settings.ServerKeys;
import org.textspool.settings.Settings;
import org.textspool.util.BadInputException;
import org.textspool.util.Threads;

/** {@code serve} on a sample queue that keeps filling, against a sandbox that has bad moments. */
final class ServedDemo {
  private static final String USER = "demo";

  private final Invocation invocation;
  private final Path queue;

  ServedDemo(Invocation invocation, Path queue) {
    this.invocation = invocation;
    this.queue = queue;
  }

  int run() throws IOException, BadInputException, InterruptedException {

    ScheduledExecutorService timer =
        Executors.newSingleThreadScheduledExecutor(Threads.named("demo"));
    try (Sandbox sandbox =
        new Sandbox(
            0, new Behaviour(Duration.ofMillis(300), null, 0, 0.03, 0, new Random()), line -> {})) {
      Map<String, String> own =
          Map.of(
              "queue",
              queue.toString(),
              "url",
              sandbox.url(),
              "rate",
              "5/s",
              "region",
              "US",
              "history-text",
              "true");
      Wiring wiring = new Wiring(() -> Settings.of(own), invocation.stores());
      String password = new UseCases(wiring).users().add(USER, Role.OPERATOR, Teams.NONE);
      SampleTraffic traffic = new SampleTraffic(wiring);
      traffic.begin();
      Future<?> unused = timer.scheduleWithFixedDelay(() -> feed(traffic), 1, 1, TimeUnit.SECONDS);
      Map<String, String> settings = new HashMap<>(invocation.given());
      settings.putAll(own);
      settings.putAll(Sandbox.TWO_WAY);
      settings.putAll(listening(Settings.of(settings)));
      return new Server(
              invocation,
              url ->
                  invocation
                      .console()
                      .say(
                          "Open %s and log in as %s with the password %s. To play a recipient, open %s too. Ctrl-C ends the demo."
                              .formatted(url, USER, password, sandbox.pageUrl())))
          .run(settings);
    } finally {
      timer.shutdown();
    }
  }

  /** A send names where its receipt goes, so the port must be known before the server starts. */
  private static Map<String, String> listening(Settings settings) throws IOException {
    InetSocketAddress address =
        settings.parsed(ServerKeys.LISTEN, HttpListener::addressOf).orElseThrow();
    int port = address.getPort();
    if (port == 0) {
      try (ServerSocket free = new ServerSocket(0, 1, address.getAddress())) {
        port = free.getLocalPort();
      }
    }
    String host = address.getAddress() instanceof Inet6Address ? "[::1]" : "127.0.0.1";
    return Map.of(
        ServerKeys.LISTEN.name(),
            settings.required(ServerKeys.LISTEN).replaceFirst("\\d+$", String.valueOf(port)),
        CallbackKeys.PUBLIC_URL.name(), "http://" + host + ":" + port,
        CallbackKeys.SECRET.name(), UUID.randomUUID().toString());
  }

  private void feed(SampleTraffic traffic) {
    try {
      traffic.addSome();
    } catch (IOException | BadInputException e) {
      invocation.console().warn("no more sample messages can be queued: " + e.getMessage());
    }
  }
}
