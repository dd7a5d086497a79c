package org.textspool.inbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.app.OptOutService;
import org.textspool.app.UseCases;
import org.textspool.message.OptOut;
import org.textspool.search.Page;
import org.textspool.testing.Postgres;

/** The same on PostgreSQL. */
@Tag("slow")
class GroupRepliesTest extends IncomingRepliesTest {
  @AutoClose static Postgres postgres;

  @BeforeAll
  static void startServer() throws Exception {
    postgres = new Postgres();
  }

  @Override
  @BeforeEach
  void addHook() throws IOException {
    drainer.set("database", postgres.url());
    super.addHook();
    assertThat(drainer.wiring().openStore().isShared()).isTrue();
  }

  @Test
  void theListIsChangedSearchedAndExported() throws Exception {
    OptOutService list = new UseCases(drainer.wiring()).optOuts();
    receive(text(ANN, "STOP"), text(BOB, "STOP"), text(OURS, "STOP"), text(ANN, "START"));
    list.add(BOB, "complaint", "eve");
    list.remove(OURS, "eve");
    List<OptOut> all = new ArrayList<>();
    list.listAll(all::addAll);

    assertThat(all).extracting(OptOut::number, OptOut::by).containsExactly(tuple(BOB, "eve"));
    assertThat(list.list("555-01", Page.ALL).optOuts()).isEqualTo(all);
    assertThat(
            cli.run(on("replies"), "--database", postgres.url(), "--from", ANN, "--limit", 1)
                .count("total"))
        .isEqualTo(2);
  }
}
