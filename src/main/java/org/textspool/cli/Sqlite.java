package org.textspool.cli;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Path;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.textspool.util.SqliteLibrary;

/** The job repository of a single machine: a file that a second process can open during a run. */
final class Sqlite {
  private Sqlite() {}

  static HikariDataSource open(Path file) throws IOException {
    SqliteLibrary.load();
    SQLiteConfig settings = new SQLiteConfig();
    settings.setJournalMode(SQLiteConfig.JournalMode.WAL);
    settings.setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
    settings.setBusyTimeout(10_000);
    settings.enforceForeignKeys(true);
    SQLiteDataSource source = new SQLiteDataSource(settings);
    source.setUrl("jdbc:sqlite:" + file.toUri());
    HikariConfig pool = new HikariConfig();
    pool.setDataSource(source);
    pool.setMaximumPoolSize(2);
    pool.setMinimumIdle(0);
    try {
      return new HikariDataSource(pool);
    } catch (RuntimeException e) {
      throw new IOException(
          JobStore.unusable(e).getMessage()
              + "; "
              + file
              + " holds no messages, and can be removed if it is damaged",
          e);
    }
  }
}
