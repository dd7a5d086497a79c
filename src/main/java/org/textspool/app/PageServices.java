package org.textspool.app;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.textspool.search.Counters;
import org.textspool.store.ExecutionCounts;

/** The use cases that the page needs beside those of the command line. */
public final class PageServices {
  private final Supplier<Wiring> settings;
  private final SendRate rate = new SendRate();

  public PageServices(Supplier<Wiring> settings) {
    this.settings = settings;
  }

  public SendRate.View rate() {
    return rate.view(settings.get().time().now());
  }

  /** Newest first. */
  public List<JsonObject> commandLineRuns() throws IOException {
    return settings.get().readStore().database().read(tx -> new ExecutionCounts(tx).ended());
  }

  /** Has the rate measured from now on, so that a page that is opened later has its past. */
  public Future<?> scheduleSampling(ScheduledExecutorService timer) {
    return timer.scheduleWithFixedDelay(
        this::sample, 0, SendRate.STEP.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Throws nothing, which would cancel every later round. */
  private void sample() {
    try {
      Wiring wiring = settings.get();
      rate.add(wiring.time().now(), wiring.readStore().database().read(Counters::read).sent());
    } catch (IOException | RuntimeException e) {
      Logger.getLogger("textspool").log(Level.FINE, "The rate cannot be measured now", e);
    }
  }
}
