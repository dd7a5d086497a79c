package org.textspool.store;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.postgresql.ds.PGSimpleDataSource;
import org.textspool.testing.Postgres;

@Tag("slow")
class ReceiptMatchingOnPostgresTest extends ReceiptMatchingTest {
  @AutoClose private static Postgres postgres;

  @BeforeAll
  static void startServer() throws Exception {
    postgres = new Postgres();
  }

  @Override
  Store newStore(Path folder, String queue) {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl(postgres.url());
    return Store.inGroup(source, () -> {}, queue, Duration.ofSeconds(8));
  }
}
