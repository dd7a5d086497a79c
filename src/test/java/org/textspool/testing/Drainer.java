package org.textspool.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.textspool.app.Wiring;
import org.textspool.delivery.DeliveryPlan;
import org.textspool.delivery.Drain;
import org.textspool.delivery.Parcel;
import org.textspool.delivery.QueueOwner;
import org.textspool.delivery.Report;
import org.textspool.delivery.Worker;
import org.textspool.index.Finder;
import org.textspool.index.QueueIndex;
import org.textspool.settings.Sources;
import org.textspool.spool.LockOwner;
import org.textspool.spool.QueueStore;
import org.textspool.spool.Stores;
import org.textspool.util.Time;

/**
 * One execution in this JVM, with plain threads in place of the batch runtime, on an injected
 * clock.
 */
public final class Drainer {
  public final TestClock clock = new TestClock(Instant.now());

  private final Map<String, String> settings = new HashMap<>();

  public Drainer(TestQueue queue, String url) {
    set("queue", queue.toString()).set("url", url).set("workers", "1").set("settle", "0");
  }

  public Drainer set(String name, String value) {
    settings.put(name, value);
    return this;
  }

  public Wiring wiring() {
    return new Wiring(Sources.layered(settings, Map.of()), new Time(clock, System::nanoTime));
  }

  public Finder finder() throws IOException {
    return new Finder(
        new QueueIndex(wiring().store(), wiring().reader(), clock), wiring().history());
  }

  public Report run() throws IOException, InterruptedException {
    Wiring wiring = wiring();
    try (QueueStore store = wiring.storeToDrain()) {
      DeliveryPlan plan = wiring.plan(store);
      Stores stores =
          store.open(LockOwner.thisProcess("run", clock.instant()), wiring.history(), clock);
      try (QueueOwner owner = QueueOwner.open(stores, plan, news -> {})) {
        return execute(owner, plan.policy().workers());
      }
    }
  }

  private Report execute(QueueOwner owner, int workers) throws InterruptedException {
    Drain drain = owner.begin(1, () -> false);
    ExecutorService threads = Executors.newCachedThreadPool();
    IntStream.rangeClosed(1, workers)
        .mapToObj(drain::worker)
        .toList()
        .forEach(worker -> threads.execute(() -> work(worker)));
    threads.shutdown();
    // Quick retries wait on the wall clock, so it runs while a drain does, and at tenfold speed.
    for (int i = 0; i < 6000 && !threads.awaitTermination(10, TimeUnit.MILLISECONDS); i++) {
      clock.advance("100ms");
    }
    owner.stop();
    assertThat(threads.isTerminated()).as("the drain ended").isTrue();
    return owner.end(drain).report();
  }

  private static void work(Worker worker) {
    try (worker) {
      for (Parcel parcel = worker.take(); parcel != null; parcel = worker.take()) {
        worker.delete(worker.send(parcel).parcel());
      }
    }
  }
}
