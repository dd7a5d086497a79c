package org.textspool.cli;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteJDBCLoader;

/** The job repository of a single machine: a file that a second process can open during a run. */
final class Sqlite {
  private static final String LIBRARY_FOLDER = "org.sqlite.tmpdir";

  private Sqlite() {}

  static HikariDataSource open(Path file) throws IOException {
    loadLibrary();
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

  /** The driver unpacks a megabyte for each process, and would leave it behind at every kill. */
  private static synchronized void loadLibrary() throws IOException {
    if (System.getProperty(LIBRARY_FOLDER) == null) {
      Path folder = Files.createTempDirectory("textspool");
      System.setProperty(LIBRARY_FOLDER, folder.toString());
      try {
        SQLiteJDBCLoader.initialize();
      } catch (Exception e) {
        throw new IOException(
            "SQLite cannot be loaded from "
                + folder.getParent()
                + ": put -Djava.io.tmpdir=FOLDER in JAVA_OPTS, for a folder that allows programs",
            e);
      } finally {
        PathUtils.deleteDirectory(folder);
      }
    }
  }
}
