package org.textspool.app;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import java.io.IOException;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;
import org.textspool.group.GroupStore;
import org.textspool.settings.Keys;
import org.textspool.settings.Settings;
import org.textspool.spool.QueueLayout;
import org.textspool.store.Store;

/** Reaches a group's database: by a JDBC URL on the command line, by a JNDI name on a server. */
final class DatabaseSettings {
  private static final String POSTGRESQL = "jdbc:postgresql:";

  private DatabaseSettings() {}

  static Store store(Settings settings, String queue) {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(settings.required(Keys.DATABASE).strip());
    config.setConnectionTimeout(3000);
    config.setInitializationFailTimeout(0);
    HikariDataSource pool = new HikariDataSource(config);
    return Store.inGroup(pool, pool, queue, settings.positiveDuration(Keys.GROUP_LEASE));
  }

  @SuppressWarnings(
      "BanJNDI") // The name is the operator's own, and the pattern admits no remote URL.
  static GroupStore open(Settings settings, QueueLayout layout, Duration patience)
      throws IOException {
    String name = settings.required(Keys.DATABASE).strip();
    String cure =
        "give a URL that begins with " + POSTGRESQL + ", or on a server a data source's JNDI name";
    if (name.startsWith(POSTGRESQL)) {
      try {
        return Pool.open(name, settings, layout, patience);
      } catch (NoClassDefFoundError e) {
        throw settings.wrong(Keys.DATABASE, "on a server, give a data source's JNDI name");
      }
    }
    if (!name.matches("(java:)?[\\w/.-]+")) {
      throw settings.wrong(Keys.DATABASE, cure);
    }
    try {
      DataSource source = InitialContext.doLookup(name);
      return new GroupStore(
          layout, source, () -> {}, patience, settings.positiveDuration(Keys.GROUP_LEASE));
    } catch (NamingException | ClassCastException e) {
      throw settings.wrong(Keys.DATABASE, cure);
    }
  }

  /** A class of its own, because the WAR has neither the pool nor the driver. */
  private static final class Pool {
    static GroupStore open(String url, Settings settings, QueueLayout layout, Duration patience)
        throws IOException {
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
      try {
        return new GroupStore(
            layout, pool, pool, patience, settings.positiveDuration(Keys.GROUP_LEASE));
      } catch (IOException | RuntimeException e) {
        pool.close();
        throw e;
      }
    }
  }
}
