package org.textspool.war;

import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedScheduledExecutorService;
import jakarta.inject.Inject;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.textspool.api.Backend;
import org.textspool.app.JobControl;
import org.textspool.app.Spooler;
import org.textspool.job.Runs;

/** Connects the job to the server at deployment, and winds it down at the end. */
@WebListener
public class Lifecycle implements ServletContextListener {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final List<Future<?>> tasks = new ArrayList<>();
  private @Nullable Spooler spooler;

  @Inject ServerSettings settings;
  @Inject Backend backend;
  @Inject Runs runs;
  @Inject JobControl job;
  @Resource ManagedScheduledExecutorService timer;

  @Override
  public void contextInitialized(ServletContextEvent event) {
    ServerHost host = new ServerHost(settings, Services.executions());
    spooler = host.spooler();
    host.serveHooks();
    runs.hostIn(host);
    tasks.addAll(backend.scheduleUpkeep(timer));
    Runnable start =
        new ScheduledStart(
            settings::wiring, job::isBusy, () -> job.start(Map.of()), Clock.systemUTC());
    tasks.add(timer.scheduleWithFixedDelay(start, 1, 1, TimeUnit.SECONDS));
  }

  @Override
  public void contextDestroyed(ServletContextEvent event) {
    if (spooler == null) {
      return;
    }
    tasks.forEach(task -> task.cancel(false));
    spooler.stop();
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!runs.isIdle() && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }
    spooler.close();
  }
}
