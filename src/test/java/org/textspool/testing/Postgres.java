package org.textspool.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.postgresql.ds.PGSimpleDataSource;
import org.textspool.store.Store;
import org.textspool.util.Disk;

/** A PostgreSQL server of the tests' own, on loopback. */
public final class Postgres implements AutoCloseable {
  private static final AtomicReference<String> LATEST_URL = new AtomicReference<>();

  private final Path folder = Files.createTempDirectory("textspool-postgres");
  private final int port = Programs.freePort();
  private final Path programs;

  public Postgres() throws IOException, InterruptedException {
    List<Path> debian = Disk.list(Path.of("/usr/lib/postgresql"));
    programs =
        Programs.require(
                debian.isEmpty() ? "pg_ctl" : debian.get(debian.size() - 1) + "/bin/pg_ctl")
            .getParent();
    if (Programs.isRoot()) {
      Programs.run("chown", "nobody", folder);
    }
    run(
        "initdb",
        "-D",
        folder + "/data",
        "-U",
        "textspool",
        "-A",
        "trust",
        "-E",
        "UTF8",
        "--no-locale",
        "--no-sync");
    start();
  }

  public String url() {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=textspool";
  }

  /** A group's tables, on the server that was started last. */
  static Store storeOf(String queue) {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl(LATEST_URL.get());
    return Store.inGroup(source, () -> {}, queue, Duration.ofSeconds(30));
  }

  public void start() throws IOException, InterruptedException {
    LATEST_URL.set(url());
    run(
        "pg_ctl",
        "start",
        "-w",
        "-D",
        folder + "/data",
        "-l",
        folder + "/log",
        "-o",
        "-h 127.0.0.1 -k '' -p " + port);
  }

  /** As a crash does: without a checkpoint, and without a word to its clients. */
  public void stop() throws IOException, InterruptedException {
    run("pg_ctl", "stop", "-w", "-m", "immediate", "-D", folder + "/data");
  }

  @Override
  public void close() throws IOException, InterruptedException {
    stop();
    Programs.run("rm", "-r", folder);
  }

  private void run(String program, String... arguments) throws IOException, InterruptedException {
    // The server refuses to run as root.
    List<Object> command =
        new ArrayList<>(
            Programs.isRoot()
                ? List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups")
                : List.of());
    command.add(programs.resolve(program));
    command.addAll(List.of(arguments));
    Programs.run(command.toArray());
  }

  public void setReadOnly(String value) {
    try (Connection admin = DriverManager.getConnection(url())) {
      for (String statement :
          List.of(
              "SET default_transaction_read_only = off",
              "ALTER SYSTEM SET default_transaction_read_only = " + value,
              "SELECT pg_reload_conf(), pg_sleep(0.2)")) {
        admin.createStatement().execute(statement);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
