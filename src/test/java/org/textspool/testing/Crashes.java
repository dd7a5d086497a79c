package org.textspool.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.textspool.app.Wiring;
import org.textspool.group.Membership;
import org.textspool.message.FileName;
import org.textspool.message.LockOwner;
import org.textspool.message.TextFit;
import org.textspool.schedule.Pickup;
import org.textspool.spool.Place;
import org.textspool.store.Attempt;
import org.textspool.store.Database;
import org.textspool.store.MessageRow;
import org.textspool.store.Messages;

/** Leaves a queue as a sender does that dies at a chosen point. */
public final class Crashes {
  private Crashes() {}

  public static Membership join(Wiring wiring) throws IOException {
    return Membership.join(
        wiring.openStore(), wiring.layout(), LockOwner.thisProcess("run", wiring.time().now()), 1);
  }

  /** The file is claimed and its attempt is committed. */
  public static void inFlight(Wiring wiring, String file, Attempt attempt) throws IOException {
    FileName name = FileName.typed(file);
    Database database = wiring.openStore().database();
    new Pickup(database, wiring.layout(), wiring.reader(), wiring.time().clock())
        .look(Place.QUEUE, List.of(name));
    try (Membership member = join(wiring)) {
      MessageRow row = database.read(tx -> new Messages(tx).named(name)).get(0);
      assertThat(member.claims().claim(Place.QUEUE, name, row.id())).isPresent();
      MessageRow leaving =
          row.inHandOf(member.token()).with(row.past().leaving(attempt, TextFit.NONE));
      boolean begun =
          database.write(Database.Durability.SYNCED, tx -> new Messages(tx).beginAttempt(leaving));
      assertThat(begun).isTrue();
    }
  }
}
