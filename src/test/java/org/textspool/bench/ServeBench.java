package org.textspool.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.apache.commons.io.file.PathUtils;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Programs;
import org.textspool.testing.TestQueue;
import org.textspool.util.Disk;

/** Serve's intake against what the disk allows, and its memory when idle. */
public final class ServeBench {
  private static final int CLIENTS = 64;

  /** Not due, so that what is measured is intake and not sending. */
  private static final String BODY =
      TestQueue.json(
          TestQueue.ANN, "Your parcel is at locker 7.", "sendAt", "2099-01-01T00:00:00Z");

  private interface Step {
    void take() throws IOException;
  }

  private ServeBench() {}

  /** Takes the seconds of each measurement, which follows as many of warming up. */
  public static void main(String[] args) throws Exception {
    int seconds = args.length > 0 ? Integer.parseInt(args[0]) : 15;
    Path folder = Files.createTempDirectory(Path.of("target"), "bench-serve").toAbsolutePath();
    try (Cli cli = new Cli();
        FakeGateway gateway = new FakeGateway()) {
      TestQueue queue = TestQueue.in(folder);
      String password =
          cli.run("user", "add", "bench", "--role", "sender", "--queue", queue).out().strip();
      int port = Programs.freePort();
      Cli.Child server =
          cli.start("serve", "--queue", queue, "--url", gateway.url(), "--listen", port);
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> Files.readString(server.out()).contains("Listening"));
      Path plain = Files.createDirectory(folder.resolve("plain"));
      double disk =
          rate(
              seconds / 3 + 1,
              () ->
                  () -> {
                    Path draft = Files.writeString(plain.resolve("." + UUID.randomUUID()), BODY);
                    Disk.sync(draft);
                    Files.move(draft, plain.resolve(UUID.randomUUID() + ".json"), ATOMIC_MOVE);
                  });
      System.out.println("idle: " + memoryOf(server));
      double served = rate(seconds, () -> client(port, password));
      System.out.printf(
          "create, sync and rename: %.0f/s%nserve: %.0f/s, %.2f of that%nafter the load: %s%n",
          disk, served, served / disk, memoryOf(server));
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }

  private static double rate(int seconds, Callable<Step> workers) throws Exception {
    long from = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
    long until = from + TimeUnit.SECONDS.toNanos(seconds);
    LongAdder done = new LongAdder();
    Callable<Void> work =
        () -> {
          Step step = workers.call();
          for (long now = System.nanoTime(); now < until; now = System.nanoTime()) {
            step.take();
            done.add(now >= from ? 1 : 0);
          }
          return null;
        };
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    try {
      for (Future<Void> worker : threads.invokeAll(Collections.nCopies(CLIENTS, work))) {
        worker.get();
      }
    } finally {
      threads.shutdown();
    }
    return done.doubleValue() / seconds;
  }

  /** A bare socket, since the clients share the processor with the server. */
  private static Step client(int port, String password) throws IOException {
    Socket socket = new Socket("127.0.0.1", port);
    BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    byte[] request =
        ("POST /api/messages HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer "
                + password
                + "\r\nContent-Type: application/json\r\nContent-Length: "
                + BODY.length()
                + "\r\n\r\n"
                + BODY)
            .getBytes(UTF_8);
    return () -> {
      socket.getOutputStream().write(request);
      String status = in.readLine();
      if (!status.contains(" 201 ")) {
        throw new IOException(status);
      }
      long length = 0;
      for (String line = in.readLine(); !line.isEmpty(); line = in.readLine()) {
        length = line.startsWith("Content-Length: ") ? Long.parseLong(line.substring(16)) : length;
      }
      in.skip(length);
    };
  }

  private static String memoryOf(Cli.Child server) throws IOException {
    String line =
        Files.readAllLines(Path.of("/proc/" + server.process().pid() + "/status")).stream()
            .filter(each -> each.startsWith("VmRSS"))
            .findFirst()
            .orElseThrow();
    return Long.parseLong(line.replaceAll("\\D", "")) / 1024 + " MiB";
  }
}
