package org.textspool.war;

import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedScheduledExecutorService;
import jakarta.inject.Inject;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import java.util.List;
import java.util.concurrent.Future;
import org.textspool.app.IntakeService;

/** Has the server's timer finish the requests that a crash cut off, and forget old keys. */
@WebListener
public class IntakeUpkeep implements ServletContextListener {
  private List<Future<?>> tasks = List.of();

  @Inject IntakeService intake;
  @Resource ManagedScheduledExecutorService timer;

  @Override
  public void contextInitialized(ServletContextEvent event) {
    tasks = intake.scheduleUpkeep(timer);
  }

  @Override
  public void contextDestroyed(ServletContextEvent event) {
    tasks.forEach(task -> task.cancel(false));
  }
}
