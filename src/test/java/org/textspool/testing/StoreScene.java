package org.textspool.testing;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.textspool.store.Database;
import org.textspool.store.Store;

/** An empty database with no queue's folder: SQLite, or PostgreSQL under {@link OnPostgres}. */
public abstract class StoreScene {
  private static Postgres postgres;
  @AutoClose protected Store store;

  @BeforeAll
  static void startPostgres(TestInfo test) throws IOException, InterruptedException {
    postgres =
        test.getTestClass().orElseThrow().isAnnotationPresent(OnPostgres.class)
            ? new Postgres()
            : null;
  }

  @AfterAll
  static void stopPostgres() throws IOException, InterruptedException {
    if (postgres != null) {
      postgres.close();
    }
  }

  @BeforeEach
  protected void openStore(@TempDir Path folder) throws IOException {
    String queue = UUID.randomUUID().toString();
    if (postgres == null) {
      store = Store.inFile(folder.resolve("textspool.db"));
    } else {
      HikariDataSource pool = new HikariDataSource();
      pool.setJdbcUrl(postgres.url());
      store = Store.inGroup(pool, pool, queue, Duration.ofSeconds(30));
    }
    store.create(queue);
  }

  protected void change(Database.Change change) throws IOException {
    store.database().change(Database.Durability.LAZY, change);
  }
}
