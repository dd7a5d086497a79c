package org.textspool.cli;

import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.textspool.job.Observer;

/** Shows on the console what an application server would have in its log. */
final class ServerLog extends Handler implements AutoCloseable {
  private final Logger logger = Logger.getLogger("textspool");
  private final Observer observer;

  ServerLog(Observer observer) {
    this.observer = observer;
    if (!logger.isLoggable(Level.WARNING)) {
      logger.setLevel(Level.WARNING);
    }
    logger.addHandler(this);
  }

  @Override
  public void publish(LogRecord entry) {
    observer.announce(
        entry.getMessage() + (entry.getThrown() == null ? "" : ": " + entry.getThrown()));
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    logger.removeHandler(this);
  }
}
