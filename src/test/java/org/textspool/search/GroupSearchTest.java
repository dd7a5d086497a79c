package org.textspool.search;

import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.textspool.testing.Postgres;

/** The same questions, on PostgreSQL. */
@Tag("slow")
class GroupSearchTest extends SearchTest {
  @AutoClose private static Postgres postgres;

  @BeforeAll
  static void startTheServer() throws Exception {
    postgres = new Postgres();
  }

  @BeforeEach
  @Override
  void useTheDatabase() throws IOException {
    drainer.set("database", postgres.url()).wiring().openStore();
  }
}
