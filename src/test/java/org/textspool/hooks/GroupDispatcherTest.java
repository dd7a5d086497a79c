package org.textspool.hooks;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.textspool.store.Store;
import org.textspool.testing.Postgres;

/** The same on PostgreSQL. */
@Tag("slow")
class GroupDispatcherTest extends DispatcherTest {
  @AutoClose private static Postgres postgres;

  @BeforeAll
  static void startServer() throws Exception {
    postgres = new Postgres();
  }

  @Override
  Store newStore(Path folder, String queue) throws IOException {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(postgres.url());
    return Store.inGroup(pool, pool, queue, Duration.ofSeconds(8));
  }
}
