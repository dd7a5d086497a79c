package org.textspool.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.textspool.app.RunPlan;
import org.textspool.app.Wiring;
import org.textspool.group.Membership;
import org.textspool.message.FileName;
import org.textspool.message.InDoubtPolicy;
import org.textspool.message.IncomingMessage;
import org.textspool.message.LockOwner;
import org.textspool.message.Message;
import org.textspool.message.Recipient;
import org.textspool.policy.Validation;
import org.textspool.policy.Validator;
import org.textspool.schedule.Pickup;
import org.textspool.spool.Claim;
import org.textspool.spool.Place;
import org.textspool.store.Attempt;
import org.textspool.store.Database;
import org.textspool.store.MessageRow;
import org.textspool.store.Messages;
import org.textspool.testing.Scene;

class LateStopTest extends Scene {
  @Test
  void aStopBetweenTheClaimAndTheRequestRefusesTheMessage() throws Exception {
    FileName name = FileName.of(queue.add("late", ANN));
    Wiring wiring = drainer.wiring();
    Database database = wiring.openStore().database();
    new Pickup(database, wiring.layout(), wiring.reader(), drainer.clock).pass(Set.of(Place.QUEUE));
    MessageRow row = database.read(tx -> new Messages(tx).named(name)).get(0);
    RunPlan plan = wiring.check();
    Instant now = drainer.clock.instant();
    Message written = Message.of(new Recipient(ANN), "late");
    Validation validation = plan.validator().validate(written, now, row.past(), now);
    assertThat(validation).isInstanceOf(Validation.Sendable.class);
    AttemptRecorder.Writer afterAStop =
        new AttemptRecorder.Writer() {
          @Override
          public <T> T write(Database.Work<T> work) throws IOException {
            drainer
                .service()
                .replies()
                .store("main", List.of(IncomingMessage.of("1", ANN, "", "STOP", null)));
            return database.write(Database.Durability.SYNCED, work);
          }
        };

    try (Membership member =
        Membership.join(
            wiring.openStore(), wiring.layout(), LockOwner.thisProcess("run", now), 1)) {
      Claim claim = member.claims().claim(Place.QUEUE, name, row.id()).orElseThrow();
      ClaimedMessage claimed =
          new ClaimedMessage(
              null, row, claim, written, validation, plan.validator().gateways().of(written));
      AttemptRecorder.Result result =
          new AttemptRecorder(afterAStop, member, plan.planner(), plan.history(), drainer.clock)
              .begin(claimed, Attempt.leaving(now, 1, "default", InDoubtPolicy.RESEND), 1);

      assertThat(result.outcome()).isEqualTo(Outcome.FAILED);
      assertThat(result.row().reason()).isEqualTo(Validator.OPTED_OUT);
    }
  }
}
