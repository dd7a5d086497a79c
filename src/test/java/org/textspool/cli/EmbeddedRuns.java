package org.textspool.cli;

import java.io.IOException;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.logging.Logger;
import org.textspool.app.RunLoop;
import org.textspool.app.Spooler;
import org.textspool.app.Wiring;
import org.textspool.job.Execution;

/** The command line's batch runtime, for tests that drain a queue in their own JVM. */
public final class EmbeddedRuns {
  static {
    Logger.getLogger("").setLevel(java.util.logging.Level.SEVERE);
  }

  private EmbeddedRuns() {}

  public static Execution run(Spooler spooler, Wiring wiring, Consumer<RunLoop> started)
      throws IOException, InterruptedException {
    try (spooler;
        EmbeddedRuntime runtime = new EmbeddedRuntime(wiring, Map.of(), spooler::isStopping)) {
      RunLoop loop = new RunLoop(spooler, wiring, runtime, execution -> {});
      started.accept(loop);
      return loop.run(OptionalLong.empty());
    }
  }
}
