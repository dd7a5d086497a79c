package org.textspool.util;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.sqlite.SQLiteJDBCLoader;

/** Loads SQLite's native library, which the driver would unpack and leave behind at every kill. */
public final class SqliteLibrary {
  private static final String FOLDER = "org.sqlite.tmpdir";
  private static boolean loaded;

  private SqliteLibrary() {}

  /** Leaves no property set, since a redeployment loads a copy of its own in the same JVM. */
  public static synchronized void load(Path besideDatabase) throws IOException {
    Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
    IOException failure =
        new IOException(
            "SQLite cannot be loaded from "
                + temporary
                + ": put -Djava.io.tmpdir=FOLDER in JAVA_OPTS, for a folder that allows programs");
    for (Path parent :
        List.of(temporary, besideDatabase, Path.of(System.getProperty("user.home")))) {
      try {
        loaded = loaded || System.getProperty(FOLDER) != null || loadBelow(parent);
      } catch (Exception e) {
        failure.addSuppressed(e);
      }
    }
    if (!loaded) {
      throw failure;
    }
  }

  private static boolean loadBelow(Path parent) throws Exception {
    Path folder = Files.createTempDirectory(parent, ".textspool");
    try {
      // Asking spares the log the driver's stack trace on a file system that is mounted noexec.
      Path probe = Files.createFile(folder.resolve("probe"));
      System.setProperty(FOLDER, folder.toString());
      return probe.toFile().setExecutable(true)
          && Files.isExecutable(probe)
          && SQLiteJDBCLoader.initialize();
    } finally {
      System.clearProperty(FOLDER);
      PathUtils.deleteDirectory(folder);
    }
  }
}
