package org.textspool.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;
import org.textspool.store.Store;
import org.textspool.testing.Postgres;

@Tag("slow")
class GroupRequestEnqueuerTest extends RequestEnqueuerTest {
  @AutoClose private static Postgres postgres;

  @BeforeAll
  static void start() throws Exception {
    postgres = new Postgres();
  }

  @Override
  Store openStore() {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl(postgres.url());
    return Store.inGroup(source, () -> {}, UUID.randomUUID().toString(), Duration.ofSeconds(8));
  }

  @Test
  void aKnownUserLogsInWhileTheDatabaseIsAway() throws Exception {
    Users users = new Users(store.database());
    String password = users.add("shop", Role.SENDER, "");
    assertThat(users.all()).hasSize(1);
    postgres.stop();
    try {
      assertThat(users.logIn(password)).isPresent();
      assertThatThrownBy(() -> users.logIn("another")).isInstanceOf(IOException.class);
    } finally {
      postgres.start();
    }
  }
}
