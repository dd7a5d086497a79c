package org.textspool.app;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.textspool.job.Execution;
import org.textspool.job.Report;
import org.textspool.spool.QueueLayout;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/**
 * The command line's latest executions, each in a file beside the queue. An application server has
 * a job repository of its own, and could not know of them otherwise.
 */
record EndedRuns(QueueLayout layout) {
  private static final int MOST_KEPT = 20;

  /** A failure is no reason to end a run, whose own repository has the execution. */
  void add(Execution execution) {
    Report brief =
        new Report(execution.report().counts(), List.of(), List.of(), execution.report().problem());
    try {
      Path file = fileAt(execution.id() % MOST_KEPT);
      Files.createDirectories(folder());
      Disk.replace(file, JsonText.line(execution.with(execution.status(), brief)::writeTo));
    } catch (IOException e) {
      Logger.getLogger("textspool").log(Level.FINE, "The execution cannot be noted", e);
    }
  }

  List<JsonObject> newest() throws IOException {
    List<JsonObject> runs = new ArrayList<>();
    for (int place = 0; place < MOST_KEPT; place++) {
      JsonText.read(fileAt(place)).ifPresent(runs::add);
    }
    runs.sort(Comparator.comparingLong(run -> -JsonText.number(run, "execution")));
    return runs;
  }

  /** The files are used in turn, so none needs deleting. */
  private Path fileAt(long place) {
    return folder().resolve(place + ".json");
  }

  private Path folder() {
    return layout.state("ended");
  }
}
