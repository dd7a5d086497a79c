package org.textspool.job;

import static java.util.Objects.requireNonNull;

import jakarta.enterprise.context.ApplicationScoped;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The runs of the executions in this JVM, where their partitions find them. */
@ApplicationScoped
public class Runs {
  private final Map<Long, Running> running = new ConcurrentHashMap<>();

  private volatile @Nullable Host host;

  /** Whoever has the queue: the command line or a server. */
  public interface Host {
    Run begin(long execution) throws IOException;

    /** Called once every worker of the run has left. */
    Run.Result end(Run run);
  }

  private record Running(Host host, Run run) {}

  public void hostIn(Host next) {
    host = next;
  }

  /** The counts so far, if the execution is running here. */
  public Optional<Report> progress(long execution) {
    return Optional.ofNullable(running.get(execution)).map(found -> found.run().stats().report());
  }

  public boolean isIdle() {
    return running.isEmpty();
  }

  void begin(long execution) throws IOException {
    Host current = requireNonNull(host, "the application has not started");
    running.put(execution, new Running(current, current.begin(execution)));
  }

  Run of(long execution) {
    return requireNonNull(running.get(execution), "the execution is not running in this JVM").run();
  }

  /** Empty if it never began. */
  Optional<Run.Result> end(long execution) {
    try {
      return Optional.ofNullable(running.get(execution))
          .map(found -> found.host().end(found.run()));
    } finally {
      running.remove(execution);
    }
  }
}
