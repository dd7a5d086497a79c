package org.textspool.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.textspool.app.Role;
import org.textspool.app.Selection;
import org.textspool.app.Users;
import org.textspool.search.Check;
import org.textspool.search.Finding;
import org.textspool.search.Page;
import org.textspool.store.Outages;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Scene;

/** The queries behind the page's word on an outage, which must be right on both databases. */
class DelaysTest extends Scene {

  @Test
  void anOutageOutlastsItsRunAndItsEndIsNews() throws Exception {
    queue.fill(3);
    gateway.answer(request -> FakeGateway.Response.of(401, "no such account"));
    drainer.run();
    Finding down = drainer.service().monitor().health().findings().get(0);
    assertThat(down.kind()).isEqualTo("down");
    drainer.run();
    assertThat(drainer.service().monitor().health().findings().get(0).since())
        .isEqualTo(down.since());

    gateway.answer(request -> FakeGateway.Response.OK);
    drainer.run();
    assertThat(drainer.service().monitor().health().level()).isEqualTo(Check.Level.OK);
    Optional<Instant> end =
        drainer.wiring().openStore().database().read(tx -> new Outages(tx).endOf("default"));
    assertThat(end).isPresent();
  }

  @Test
  void onlyAMessageThatWentAgainAfterALostAnswerIsAPossibleDuplicate() throws Exception {
    AtomicInteger requests = new AtomicInteger();
    gateway.answer(
        request ->
            request.to().equals(ANN) && requests.incrementAndGet() == 1
                ? FakeGateway.Response.CUT
                : FakeGateway.Response.OK);
    queue.add("twice", ANN);
    queue.add("once", BOB);
    drainer.run();

    assertThat(
            drainer
                .service()
                .search()
                .list(new Selection(List.of(), Set.of("resent"), Map.of()), Page.ALL)
                .events())
        .extracting(event -> event.getString("file"))
        .containsExactly("twice.json");
  }

  @Test
  void aBrowsersLoginEndsWithTheDayOrWithItsUser() throws Exception {
    Users users = drainer.service().users();
    Instant now = Instant.now();
    String token = users.signIn(users.add("desk", Role.READER, ""), now);
    assertThat(users.signedIn(token, now)).isPresent();
    assertThat(users.signedIn(token, now.plus(Duration.ofHours(13)))).isEmpty();
    users.remove("desk");
    assertThat(users.signedIn(token, now)).isEmpty();
  }
}
