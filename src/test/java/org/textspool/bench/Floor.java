package org.textspool.bench;

import jakarta.ws.rs.client.Client;
import jakarta.ws.rs.client.Entity;
import jakarta.ws.rs.client.WebTarget;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jboss.resteasy.client.jaxrs.internal.ResteasyClientBuilderImpl;
import org.textspool.util.Disk;

/**
 * The least that a sender on this stack can cost: a new JVM whose threads rename, read, post and
 * delete each file with RESTEasy Client. It parses nothing and records nothing.
 */
public final class Floor {
  private Floor() {}

  static Trial.Sender sender(int workers) {
    return (queue, url) -> {
      long began = System.nanoTime();
      Process process =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:+UseSerialGC",
                  "-XX:TieredStopAtLevel=1",
                  "-cp",
                  System.getProperty("java.class.path"),
                  Floor.class.getName(),
                  queue.root().toString(),
                  url,
                  String.valueOf(workers))
              .inheritIO()
              .start();
      return Release.watch(process, began, Duration.ofHours(1));
    };
  }

  /** Takes the queue, the URL and the number of workers. */
  public static void main(String[] args) throws Exception {
    List<Path> files = Disk.list(Path.of(args[0]));
    Path claimed = Files.createDirectory(Path.of(args[0], ".claimed"));
    int workers = Integer.parseInt(args[2]);
    ExecutorService threads = Executors.newFixedThreadPool(workers);
    try (Client client = new ResteasyClientBuilderImpl().connectionPoolSize(workers).build()) {
      WebTarget gateway = client.target(args[1]);
      for (Path file : files) {
        threads.submit(() -> send(file, claimed.resolve(file.getFileName()), gateway));
      }
      threads.shutdown();
      threads.awaitTermination(1, TimeUnit.HOURS);
    }
  }

  private static boolean send(Path file, Path claimed, WebTarget gateway) throws IOException {
    byte[] content = Files.readAllBytes(Files.move(file, claimed, StandardCopyOption.ATOMIC_MOVE));
    try (Response reply = gateway.request().post(Entity.json(content))) {
      reply.readEntity(String.class);
      return reply.getStatus() == 200 && Files.deleteIfExists(claimed);
    }
  }
}
