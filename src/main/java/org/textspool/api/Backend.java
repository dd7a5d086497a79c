package org.textspool.api;

import java.io.IOException;
import java.security.Principal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;
import org.textspool.app.CallbackFactory;
import org.textspool.app.SendRate;
import org.textspool.app.UseCases;
import org.textspool.app.Users;
import org.textspool.app.Wiring;
import org.textspool.message.Teams;
import org.textspool.settings.ServerKeys;
import org.textspool.settings.SettingsException;
import org.textspool.util.Disk;
import org.textspool.util.Printable;

/**
 * What stands behind the routes. Each request gets use cases of its own, since a server's settings
 * can change.
 */
public final class Backend {
  private static final Logger LOG = Logger.getLogger("textspool");
  private static final int MOST_RATES = 100;

  private final Supplier<Wiring> present;
  private final Map<String, SendRate> rates =
      new ConcurrentHashMap<>(Map.of(Teams.NONE, new SendRate()));

  /** Set by {@link Guard} for each request, so that no route can forget it. */
  @SuppressWarnings("ThreadLocalUsage")
  private final ThreadLocal<String> team = new ThreadLocal<>();

  private final Set<String> warned = ConcurrentHashMap.newKeySet();

  public Backend(Supplier<Wiring> present) {
    this.present = present;
  }

  public Wiring wiring() {
    return present.get();
  }

  /** Those of the team that the request in hand acts for. */
  UseCases useCases() {
    return new UseCases(wiring(), team());
  }

  /** Empty for the whole queue. */
  String team() {
    return Objects.requireNonNull(team.get(), "no request is in hand");
  }

  /** Null ends the request. */
  void actFor(@Nullable String name) {
    if (name == null) {
      team.remove();
    } else {
      team.set(name);
    }
  }

  /** The users of serve bring their team along. A server's own have it from the settings. */
  String teamOf(Principal user) {
    return user instanceof Users.User own
        ? own.team()
        : ServerKeys.teamOf(user.getName(), wiring().settings());
  }

  /** Callers choose part of the words, so only the first few get into the log. */
  void warnOnce(String warning) {
    if (warned.size() < 20 && warned.add(warning)) {
      LOG.warning(warning);
    }
  }

  /** A team's is measured from when it is first asked for. */
  SendRate.View rate() {
    SendRate rate =
        rates.size() < MOST_RATES
            ? rates.computeIfAbsent(team(), name -> new SendRate())
            : rates.getOrDefault(team(), new SendRate());
    return rate.view(wiring().time().now());
  }

  /** The rate is measured from now on, so that a page that is opened later has its past. */
  public List<Future<?>> scheduleUpkeep(ScheduledExecutorService timer) {
    String queue = "The queue cannot be looked after, which will be tried again";
    Runnable requests = guarded(UseCases::recoverRequests, Level.WARNING, queue);
    Runnable keys = guarded(UseCases::forgetExpiredKeys, Level.WARNING, queue);
    Runnable rate = guarded(this::sample, Level.FINE, queue);
    Runnable replies =
        guarded(
            all -> CallbackFactory.upkeep(all.wiring()),
            Level.WARNING,
            "replies cannot be handed over for now");
    return List.of(
        timer.scheduleWithFixedDelay(requests, 1, 10, TimeUnit.SECONDS),
        timer.scheduleWithFixedDelay(keys, 1, 60, TimeUnit.MINUTES),
        timer.scheduleWithFixedDelay(rate, 0, SendRate.STEP.toSeconds(), TimeUnit.SECONDS),
        timer.scheduleWithFixedDelay(replies, 0, 5, TimeUnit.SECONDS));
  }

  private void sample(UseCases all) throws IOException {
    for (Map.Entry<String, SendRate> each : rates.entrySet()) {
      all.forTeam(each.getKey()).monitor().sample(each.getValue());
    }
  }

  /** It throws nothing, which would cancel every later round, and logs a lasting fault once. */
  private Runnable guarded(IOConsumer<UseCases> task, Level ofFailure, String complaint) {
    AtomicReference<String> logged = new AtomicReference<>("");
    return () -> {
      try {
        task.accept(new UseCases(wiring()));
        logged.set("");
      } catch (SettingsException e) {
        LOG.log(Level.FINE, "There is no queue to look after yet", e);
      } catch (IOException | RuntimeException e) {
        String fault =
            e instanceof IOException io ? Disk.describe(io) : Printable.line(e.toString());
        if (!logged.getAndSet(fault).equals(fault)) {
          LOG.log(ofFailure, complaint + ": " + fault);
        }
      }
    };
  }
}
