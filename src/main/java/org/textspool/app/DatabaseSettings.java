package org.textspool.app;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.regex.Pattern;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.textspool.settings.Keys;
import org.textspool.settings.Settings;
import org.textspool.settings.SettingsException;
import org.textspool.store.Store;

/** What {@code database} names: a PostgreSQL URL, a server's data source, or a SQLite file. */
record DatabaseSettings(Settings settings) {
  private static final String POSTGRESQL = "jdbc:postgresql:";
  private static final String CURE =
      "give a URL that begins with "
          + POSTGRESQL
          + ", the absolute path of a SQLite file, or on a server a data source's JNDI name";
  private static final Pattern NETWORK_SHARE =
      Pattern.compile(
          "nfs4?|cifs|smb(3|fs)?|afs|afpfs|ceph|lustre|gpfs|gfs2|ocfs2|beegfs|fuse\\.(sshfs|glusterfs|ceph.*|s3fs|rclone)");

  boolean isSet() {
    return settings.isSet(Keys.DATABASE);
  }

  /** Whether it names a database that several nodes can use at once. */
  boolean isShared() {
    return isSet() && !name().startsWith("/");
  }

  /** Null for a group's database. */
  @Nullable Path file() {
    if (isShared()) {
      return null;
    }
    Path file = Path.of(name()).normalize();
    if (Files.isDirectory(file) || !Files.isDirectory(file.resolveSibling(""))) {
      throw settings.wrong(Keys.DATABASE, "name a file in a folder that exists");
    }
    // A file at the top of the queue would be taken for a message.
    if (settings
        .path(Keys.QUEUE)
        .filter(queue -> file.startsWith(queue.toAbsolutePath().normalize()))
        .isPresent()) {
      throw settings.wrong(Keys.DATABASE, "name a file outside the queue");
    }
    return file;
  }

  static Store inFile(Path file) throws IOException {
    refuseNetworkShare(file, Files.getFileStore(file.resolveSibling("")).type());
    return Store.inFile(file);
  }

  static void refuseNetworkShare(Path file, String fileSystem) {
    if (NETWORK_SHARE.matcher(fileSystem).matches()) {
      throw new SettingsException(
          "%s would be on a network share (%s), where SQLite can lose records: set database to a file on a local disk, or to PostgreSQL"
              .formatted(file, fileSystem));
    }
  }

  @SuppressWarnings(
      "BanJNDI") // The name is the operator's own, and the pattern admits no remote URL.
  Store group(String queue) {
    Duration lease = settings.positiveDuration(Keys.GROUP_LEASE);
    if (name().startsWith(POSTGRESQL)) {
      try {
        return Pool.open(name(), settings, queue, lease);
      } catch (NoClassDefFoundError e) {
        throw settings.wrong(Keys.DATABASE, "on a server, give a data source's JNDI name");
      }
    }
    if (!name().matches("(java:)?[\\w/.-]+")) {
      throw settings.wrong(Keys.DATABASE, CURE);
    }
    try {
      DataSource source = InitialContext.doLookup(name());
      return Store.inGroup(source, () -> {}, queue, lease);
    } catch (NamingException | ClassCastException e) {
      throw settings.wrong(Keys.DATABASE, CURE);
    }
  }

  private String name() {
    return settings.required(Keys.DATABASE).strip();
  }

  /** A class of its own, because the WAR has neither the pool nor the driver. */
  private static final class Pool {
    static Store open(String url, Settings settings, String queue, Duration lease) {
      HikariConfig config = new HikariConfig();
      try {
        DriverManager.getDriver(url);
      } catch (SQLException e) {
        throw settings.wrong(
            Keys.DATABASE, "write it like jdbc:postgresql://host/name?user=textspool");
      }
      config.setJdbcUrl(url);
      settings.text(Keys.DATABASE_PASSWORD).ifPresent(config::setPassword);
      config.addDataSourceProperty("ApplicationName", "textspool");
      config.addDataSourceProperty("socketTimeout", "10");
      // A connection to a server that has become a standby would fail for as long as it is kept.
      config.setExceptionOverride(
          new SQLExceptionOverride() {
            @java.lang.Override
            public Override adjudicate(SQLException failure) {
              return "25006".equals(failure.getSQLState())
                  ? Override.MUST_EVICT
                  : Override.CONTINUE_EVICT;
            }
          });
      config.setMaximumPoolSize(8);
      config.setMinimumIdle(1);
      config.setConnectionTimeout(3000);
      // A first try of its own, since loading the driver can use up the time-out on a busy machine.
      config.setInitializationFailTimeout(0);
      HikariDataSource pool = new HikariDataSource(config);
      return Store.inGroup(pool, pool, queue, lease);
    }
  }
}
