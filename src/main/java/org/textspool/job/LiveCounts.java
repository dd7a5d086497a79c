package org.textspool.job;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.textspool.message.LockOwner;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.QueueStore;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/**
 * The counts of running executions, each in a file beside the queue, so that a killed one keeps its
 * last. The standard API gives no access to what partitions have stored.
 */
public record LiveCounts(QueueLayout layout) {
  private static final int MOST_KEPT = 1000;

  /** Ids alone are not enough, since each server and the command line count by themselves. */
  public static String keyOf(long execution, @Nullable Instant created) {
    return requireNonNullElse(created, Instant.EPOCH).getEpochSecond() + "-" + execution;
  }

  public void write(String key, LockOwner owner, Counts counts, Instant now) throws IOException {
    Disk.replace(
        Files.createDirectories(folder()).resolve(key),
        JsonText.line(
            json ->
                counts.writeTo(json.write("owner", owner.token()).write("time", now.toString()))));
  }

  /** For an execution that has ended in good order. */
  public void delete(String key) throws IOException {
    Files.deleteIfExists(folder().resolve(key));
    List<Path> killed = Disk.list(folder());
    for (Path old : killed.subList(0, Math.max(0, killed.size() - MOST_KEPT))) {
      Files.deleteIfExists(old);
    }
  }

  /**
   * Gives an execution that has not stored its end its last counts, and fails it if its process is
   * gone. Empty if it has left none.
   */
  public Optional<Execution> complete(Execution stored, QueueStore store) throws IOException {
    List<LockOwner> alive = store.owners();
    return JsonText.read(folder().resolve(keyOf(stored.id(), stored.started())))
        .map(
            json -> {
              Execution counted =
                  stored.withCounts(Counts.from(json), JsonText.instant(json, "time"));
              return alive.stream().anyMatch(owner -> owner.token().equals(json.getString("owner")))
                  ? counted
                  : counted.failed(Executions.KILLED);
            });
  }

  private Path folder() {
    return layout.state("running");
  }
}
