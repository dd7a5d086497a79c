package org.textspool.delivery;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import org.textspool.spool.Claims;
import org.textspool.spool.Stores;
import org.textspool.util.Disk;

/** In a group, finishes what dead nodes had claimed, and keeps a run from ending before that. */
final class Succession implements DrySpell.Lookout {
  private static final Duration INTERVAL = Duration.ofMillis(500);

  private final Bookkeeper books;
  private final Tally tally;
  private final Scanner scanner;
  private volatile boolean othersBusy;

  Succession(Bookkeeper books, Tally tally, Scanner scanner) {
    this.books = books;
    this.tally = tally;
    this.scanner = scanner;
    this.othersBusy = books.stores().claims().isShared();
  }

  Duration round() throws IOException {
    Stores stores = books.stores();
    for (Claims estate : stores.lock().inherit()) {
      new Recovery(new Bookkeeper(stores.with(estate), books.screening(), books.time()), tally)
          .run();
      if (Disk.list(estate.folder()).isEmpty()) {
        Files.delete(estate.folder());
      }
      scanner.requestPass();
    }
    othersBusy = stores.lock().othersHaveClaims();
    return stores.claims().isShared() ? INTERVAL : Duration.ofDays(1);
  }

  @Override
  public void requestPass() {
    scanner.requestPass();
  }

  @Override
  public boolean isCaughtUp() {
    return scanner.isCaughtUp();
  }

  @Override
  public boolean expectsMore() {
    return othersBusy || scanner.expectsMore();
  }
}
