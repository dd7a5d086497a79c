package org.textspool.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.textspool.settings.Keys;
import org.textspool.testing.OnPostgres;

@OnPostgres
class BackupOnPostgresTest extends BackupTest {
  private final String schema = "s" + UUID.randomUUID().toString().replace("-", "");

  @Override
  List<String> elsewhere() throws SQLException {
    String url = drainer.wiring().settings().required(Keys.DATABASE);
    try (Connection admin = DriverManager.getConnection(url);
        Statement statement = admin.createStatement()) {
      statement.execute("CREATE SCHEMA IF NOT EXISTS " + schema);
    }
    return List.of("--database", url + "&currentSchema=" + schema);
  }

  @Test
  void theGroupsOwnTablesAreNotReplaced() throws Exception {
    Path file = folder.resolve("group.zip");
    cli.run(on("backup"), file).expect(0);

    assertThat(cli.run("restore", file, "--queue", folder.resolve("new")).expect(1).err())
        .contains("an empty schema");
    assertThat(folder.resolve("new")).isEmptyDirectory();
  }
}
