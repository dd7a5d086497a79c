package org.textspool.util;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;
import org.sqlite.SQLiteJDBCLoader;

/** Loads SQLite's native library, which the driver would unpack and leave behind at every kill. */
public final class SqliteLibrary {
  private static final String FOLDER = "org.sqlite.tmpdir";
  private static boolean loaded;

  private SqliteLibrary() {}

  /** Leaves no property set, since a redeployment loads a copy of its own in the same JVM. */
  public static synchronized void load() throws IOException {
    if (loaded || System.getProperty(FOLDER) != null) {
      return;
    }
    Path folder = Files.createTempDirectory("textspool");
    System.setProperty(FOLDER, folder.toString());
    try {
      loaded = SQLiteJDBCLoader.initialize();
    } catch (Exception e) {
      throw new IOException(
          "SQLite cannot be loaded from "
              + folder.getParent()
              + ": put -Djava.io.tmpdir=FOLDER in JAVA_OPTS, for a folder that allows programs",
          e);
    } finally {
      System.clearProperty(FOLDER);
      PathUtils.deleteDirectory(folder);
    }
  }
}
