package org.textspool.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.spool.QueueLayout;
import org.textspool.store.Database;
import org.textspool.store.Store;
import org.textspool.testing.Cli;
import org.textspool.testing.Postgres;
import org.textspool.testing.Scene;
import org.textspool.testing.TestQueue;

@Tag("slow")
class MovingTheDatabaseTest extends Scene {
  private static final int EVENTS = 30_000;

  @AutoClose private static Postgres postgres;

  @BeforeAll
  static void startDatabase() throws Exception {
    postgres = new Postgres();
  }

  @BeforeEach
  void emptyTheServerAndFillTheHistory() throws Exception {
    onServer("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    try (Stores stores = new Stores()) {
      addEvents(new Wiring(drainer.wiring().sources(), stores).openStore(), EVENTS);
    }
  }

  @Test
  void rowsAreNumberedOnAndNoSecondCopyStays() throws Exception {
    addEvents(inGroup(), 1);
    assertThat(new QueueLayout(queue.root()).database()).doesNotExist();
    cli.run(on("executions"), "--database", postgres.url()).expect(0);

    drainer.wiring().leaveGroup();

    assertThat(onServer("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'")).isZero();
    assertThat(queue.query("SELECT max(seq) AS n FROM event", row -> row.count("n")))
        .containsExactly(EVENTS + 1);
  }

  @Test
  void aFileOutsideTheQueueMovesOnIntoAGroup() throws Exception {
    Path file = folder.resolve("outside.db");
    drainer.set("database", file.toString()).wiring().openStore();

    assertThat(eventsIn(inGroup())).isEqualTo(EVENTS);
    assertThat(file).doesNotExist();
  }

  @Test
  void aProcessThatStillHasTheOldDatabaseCannotWriteToIt() throws Exception {
    try (Stores stores = new Stores(false, news -> {})) {
      Store old = new Wiring(drainer.wiring().sources(), stores).openStore();
      inGroup();

      assertThatThrownBy(() -> addEvents(old, 1)).isInstanceOf(IOException.class);
    }
  }

  @Test
  void aMoveThatIsKilledIsFinishedByTheNextTry() throws Exception {
    QueueLayout layout = new QueueLayout(queue.root());
    cli.set("TEXTSPOOL_DATABASE", postgres.url());
    killWhen(
        start("--watch"),
        () ->
            onServer(
                    "SELECT count(*) FROM pg_stat_activity WHERE query LIKE 'INSERT INTO %\\_event"
                        + " %'")
                > 0);
    killWhen(start("--watch"), () -> Files.exists(layout.groupMark()));
    assertThat(eventsIn(inGroup())).isEqualTo(EVENTS);
    assertThat(layout.database()).doesNotExist();
    assertThat(onServer("SELECT count(*) FROM pg_tables WHERE tablename LIKE '%\\_queue'")).isOne();

    killWhen(cli.start(on("leave-group")), () -> Files.exists(layout.database()));
    killWhen(cli.start(on("leave-group")), () -> !Files.exists(layout.groupMark()));
    cli.run(on("leave-group"));

    assertThat(eventsIn(drainer.unset("database").wiring().openStore())).isEqualTo(EVENTS);
    assertThat(onServer("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'")).isZero();
  }

  @Test
  void aGroupWhoseTablesHaveGoneSendsNothing() throws Exception {
    inGroup();
    onServer("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    queue.add("a", TestQueue.ANN);

    assertThat(run("--database", postgres.url()).expect(1).err())
        .contains("none of this queue's records");
    assertThat(gateway.requests()).isEmpty();
  }

  @Test
  void fiftyLooksAtTheStatusShareOnePool() throws Exception {
    inGroup();
    String sessions = "SELECT sessions FROM pg_stat_database WHERE datname = 'postgres'";
    long before = onServer(sessions);

    for (int i = 0; i < 50; i++) {
      drainer.service().monitor().status();
    }
    drainer.close();

    assertThat(onServer(sessions) - before).isLessThan(10);
  }

  private Store inGroup() throws IOException {
    return drainer.set("database", postgres.url()).wiring().openStore();
  }

  private static void killWhen(Cli.Child child, Callable<Boolean> moment)
      throws InterruptedException {
    await().pollInterval(Duration.ofMillis(1)).until(moment);
    child.kill();
  }

  private static long eventsIn(Store store) throws IOException {
    return store
        .database()
        .read(tx -> tx.number("SELECT count(*) FROM event WHERE reason = 'Grüße'"));
  }

  private static void addEvents(Store store, int count) throws IOException {
    store
        .database()
        .change(
            Database.Durability.SYNCED,
            tx -> {
              for (int i = 0; i < count; i++) {
                tx.update(
                    "INSERT INTO event (time, kind, message, file, reason) VALUES (now_ms(),"
                        + " 'failed', ?, 'a', 'Grüße')",
                    "m" + i);
              }
            });
  }

  private static long onServer(String sql) throws SQLException {
    try (Connection admin = DriverManager.getConnection(postgres.url());
        Statement statement = admin.createStatement()) {
      return statement.execute(sql) && statement.getResultSet().next()
          ? statement.getResultSet().getLong(1)
          : 0;
    }
  }
}
