package org.textspool.api;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.commons.io.function.IOConsumer;
import org.textspool.app.CallbackFactory;
import org.textspool.app.ReplyService;
import org.textspool.app.SendRate;
import org.textspool.app.UseCases;
import org.textspool.settings.SettingsException;

/**
 * What stands behind the routes. Each request gets use cases of its own, since a server's settings
 * can change.
 */
public final class Backend {
  private static final Logger LOG = Logger.getLogger("textspool");

  private final Supplier<UseCases> present;
  private final SendRate rate = new SendRate();
  private final Set<String> warned = ConcurrentHashMap.newKeySet();

  public Backend(Supplier<UseCases> present) {
    this.present = present;
  }

  public UseCases useCases() {
    return present.get();
  }

  /** Callers choose part of the words, so only the first few get into the log. */
  void warnOnce(String warning) {
    if (warned.size() < 20 && warned.add(warning)) {
      LOG.warning(warning);
    }
  }

  SendRate.View rate() {
    return rate.view(useCases().wiring().time().now());
  }

  /** The rate is measured from now on, so that a page that is opened later has its past. */
  public List<Future<?>> scheduleUpkeep(ScheduledExecutorService timer) {
    return List.of(
        timer.scheduleWithFixedDelay(
            () -> attempt(UseCases::recoverRequests, Level.WARNING), 1, 10, TimeUnit.SECONDS),
        timer.scheduleWithFixedDelay(
            () -> attempt(UseCases::forgetExpiredKeys, Level.WARNING), 1, 60, TimeUnit.MINUTES),
        timer.scheduleWithFixedDelay(
            () -> attempt(useCases -> useCases.sample(rate), Level.FINE),
            0,
            SendRate.STEP.toMillis(),
            TimeUnit.MILLISECONDS),
        ReplyService.scheduleUpkeep(timer, () -> CallbackFactory.upkeep(useCases().wiring())));
  }

  /** Throws nothing, which would cancel every later round. */
  private void attempt(IOConsumer<UseCases> task, Level ofFailure) {
    try {
      task.accept(useCases());
    } catch (SettingsException e) {
      LOG.log(Level.FINE, "There is no queue to look after yet", e);
    } catch (IOException | RuntimeException e) {
      LOG.log(ofFailure, "The queue cannot be looked after, which will be tried again: " + e);
    }
  }
}
