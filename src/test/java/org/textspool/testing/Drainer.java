package org.textspool.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.textspool.app.ActionService;
import org.textspool.app.RunLoop;
import org.textspool.app.Spooler;
import org.textspool.app.Stores;
import org.textspool.app.UseCases;
import org.textspool.app.Wiring;
import org.textspool.cli.EmbeddedRuns;
import org.textspool.job.Execution;
import org.textspool.job.Report;
import org.textspool.search.Filter;
import org.textspool.search.Listing;
import org.textspool.search.MessageState;
import org.textspool.search.Page;
import org.textspool.search.StoredMessage;
import org.textspool.settings.Settings;
import org.textspool.settings.Sources;

/** The real job in this JVM, on a clock that does not move by itself. */
public final class Drainer implements AutoCloseable {
  public final TestClock clock = new TestClock(Instant.now());

  /** What the operator was told. */
  public final List<String> news = new CopyOnWriteArrayList<>();

  private final Map<String, String> settings = new ConcurrentHashMap<>();
  private final Stores stores = new Stores();
  private Spooler spooler;
  private FutureTask<Execution> running;
  private volatile RunLoop loop;

  public Drainer(TestQueue queue, String url) {
    set("queue", queue.toString()).set("url", url).set("workers", "1").set("settle", "0");
  }

  public Drainer set(String name, String value) {
    settings.put(name, value);
    return this;
  }

  public Drainer unset(String name) {
    settings.remove(name);
    return this;
  }

  public Wiring wiring() {
    Supplier<Settings> sources = () -> Sources.layered(settings, Map.of());
    return new Wiring(sources.get(), sources, clock, stores);
  }

  public ActionService actions() throws IOException {
    return service().actions();
  }

  public UseCases service() {
    return new UseCases(wiring());
  }

  /** Lists the messages that are on disk. */
  public interface Finder {
    /** The oldest, oldest first. */
    Listing<StoredMessage> items(Set<MessageState> states, Filter filter, int limit)
        throws IOException;
  }

  public Finder finder() {
    return (states, filter, limit) ->
        new UseCases(wiring()).search().search().items(states, filter, Page.first(limit));
  }

  public Report run() throws IOException, InterruptedException {
    return execute().report();
  }

  public Execution execute() throws IOException, InterruptedException {
    return EmbeddedRuns.run(new Spooler(news::add), wiring(), started -> {});
  }

  /** Begins a run in the background, and returns once it has the queue. */
  public Drainer start() {
    spooler = new Spooler(news::add);
    Wiring wiring = wiring();
    running = new FutureTask<>(() -> EmbeddedRuns.run(spooler, wiring, started -> loop = started));
    new Thread(running).start();
    await().until(() -> spooler.queue().isPresent() || running.isDone());
    return this;
  }

  public Drainer watch() {
    return set("watch", "true").start();
  }

  /** Moves the clock on in steps until the condition holds. */
  public void advanceUntil(String step, Callable<Boolean> condition) {
    await()
        .pollInterval(Duration.ofMillis(5))
        .until(
            () -> {
              boolean holds = condition.call();
              clock.advance(holds ? "0" : step);
              return holds;
            });
  }

  public void reload() {
    loop.reload();
  }

  public boolean isRunning() {
    return !running.isDone();
  }

  public Execution finish() throws Exception {
    return running.get(2, TimeUnit.MINUTES);
  }

  public Execution stop() throws Exception {
    spooler.stop();
    return finish();
  }

  @Override
  public void close() throws Exception {
    if (running != null && !running.isDone()) {
      stop();
    }
    stores.close();
  }
}
