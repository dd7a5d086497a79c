package org.textspool.war;

import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedScheduledExecutorService;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import java.util.List;
import java.util.concurrent.Future;
import org.textspool.app.ReplyService;

/**
 * Has the server's timer hand over the replies that a crash cut off, or whose parts are overdue.
 */
@WebListener
public class ReplyUpkeep implements ServletContextListener {
  private List<Future<?>> tasks = List.of();

  @Resource ManagedScheduledExecutorService timer;

  @Override
  public void contextInitialized(ServletContextEvent event) {
    tasks = List.of(new ReplyService().scheduleUpkeep(timer, ServerSettings::wiring));
  }

  @Override
  public void contextDestroyed(ServletContextEvent event) {
    tasks.forEach(task -> task.cancel(false));
  }
}
