package org.textspool.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.textspool.api.Backend;
import org.textspool.app.Stores;
import org.textspool.app.UseCases;
import org.textspool.app.Wiring;
import org.textspool.job.Runs;
import org.textspool.settings.Settings;

/** The listener and routes of serve, in the tests' own JVM and without its watcher. */
public final class InProcessServer implements AutoCloseable {
  public static final int FEW_CONNECTIONS = 4;

  private final Stores stores = new Stores();
  private final Map<String, String> settings = new ConcurrentHashMap<>();
  private final JobStore jobs;
  private final HttpListener listener;

  /**
   * @param patience for slow clients, with few connections; null for the stated limits
   */
  public InProcessServer(Path queue, Duration patience) throws IOException {
    this(queue, patience, "");
  }

  /**
   * @param database empty for the queue's own
   */
  public InProcessServer(Path queue, Duration patience, String database) throws IOException {
    settings.put("database", database);
    settings.put("queue", queue.toString());
    Supplier<Wiring> wiring = () -> new Wiring(() -> Settings.of(settings), stores);
    jobs = JobStore.open(wiring.get());
    HttpLimits stated = HttpLimits.STATED;
    listener =
        new HttpListener(
            HttpListener.addressOf("0"),
            patience == null
                ? stated
                : new HttpLimits(
                    FEW_CONNECTIONS,
                    stated.headerBytes(),
                    stated.bodyBytes(),
                    patience,
                    patience,
                    patience),
            WebApp.of(
                new UseCases(wiring.get()).users(),
                Server.services(new Backend(wiring), jobs, new Runs())));
  }

  public String url() {
    return listener.url();
  }

  public void set(String name, String value) {
    settings.put(name, value);
  }

  @Override
  public void close() {
    listener.close();
    jobs.close();
    IOUtils.closeQuietly(
        stores,
        failure -> {
          throw new IllegalStateException(failure);
        });
  }
}
