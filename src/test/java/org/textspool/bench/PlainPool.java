package org.textspool.bench;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.textspool.testing.TestQueue;
import org.textspool.util.Disk;

/** The baseline: threads that post each file once and delete it after a 200, with no journal. */
record PlainPool(int workers) implements Trial.Sender {
  @Override
  public Release.Usage drain(TestQueue queue, String url) throws Exception {
    System.setProperty("http.maxConnections", "1000");
    ExecutorService threads = Executors.newFixedThreadPool(workers);
    try {
      List<Callable<Boolean>> sends =
          Disk.list(queue.root()).stream()
              .<Callable<Boolean>>map(file -> () -> send(file, url))
              .toList();
      for (Future<Boolean> sent : threads.invokeAll(sends)) {
        sent.get();
      }
      return Release.Usage.UNKNOWN;
    } finally {
      threads.shutdown();
    }
  }

  private static boolean send(Path file, String url) throws IOException {
    HttpURLConnection request =
        (HttpURLConnection) URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
    request.setDoOutput(true);
    request.getOutputStream().write(Files.readAllBytes(file));
    boolean taken = request.getResponseCode() == 200;
    try (InputStream reply = taken ? request.getInputStream() : request.getErrorStream()) {
      reply.readAllBytes();
    }
    return taken && Files.deleteIfExists(file);
  }
}
