package org.textspool.war;

import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedScheduledExecutorService;
import jakarta.inject.Inject;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.textspool.api.Job;
import org.textspool.job.Runs;

/** Connects the job to the server at deployment, and winds it down at the end. */
@WebListener
public class Lifecycle implements ServletContextListener {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private @Nullable Future<?> ticking;

  @Inject Runs drains;
  @Inject Job job;
  @Resource ManagedScheduledExecutorService timer;

  @Override
  public void contextInitialized(ServletContextEvent event) {
    job.open();
    ticking =
        timer.scheduleWithFixedDelay(
            new ScheduledStart(job, Clock.systemUTC()), 1, 1, TimeUnit.SECONDS);
  }

  @Override
  public void contextDestroyed(ServletContextEvent event) {
    if (ticking != null) {
      ticking.cancel(false);
    }
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!drains.isIdle() && System.nanoTime() - deadline < 0) {
      drains.stopAll();
      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }
  }
}
