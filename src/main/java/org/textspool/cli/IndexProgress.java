package org.textspool.cli;

import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.textspool.search.Progress;

/** One line on a terminal while the index is built, which is wiped before the answer. */
final class IndexProgress implements Progress {
  private static final long EVERY = TimeUnit.MILLISECONDS.toNanos(300);
  private static final String WIPE = "\r\033[K";

  private final Console console;
  private long last = System.nanoTime();
  private boolean shown;

  IndexProgress(Console console) {
    this.console = console;
  }

  @Override
  public void reached(long done, String unit) {
    if (console.interactive() && System.nanoTime() - last > EVERY) {
      console.err().printf(Locale.ROOT, WIPE + "Bringing the index up to date: %,d %s", done, unit);
      last = System.nanoTime();
      shown = true;
    }
  }

  @Override
  public void ended() {
    if (shown) {
      console.err().print(WIPE);
    }
    shown = false;
  }
}
