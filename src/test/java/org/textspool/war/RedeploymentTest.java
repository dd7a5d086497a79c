package org.textspool.war;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.json.JsonValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteConfig;
import org.textspool.app.Stores;
import org.textspool.app.Wiring;
import org.textspool.settings.Settings;
import org.textspool.store.Database;

/**
 * A deployment here is a class loader with the libraries that the WAR has, and no pool or driver of
 * PostgreSQL.
 */
class RedeploymentTest {
  @TempDir Path folder;

  /** Runs inside a deployment. */
  public static final class Use implements Function<Path, String> {
    @Override
    public String apply(Path queue) {
      try (Stores stores = new Stores()) {
        return new Wiring(() -> Settings.of(Map.of("queue", queue.toString())), stores)
            .openStore()
            .database()
            .write(
                Database.Durability.SYNCED,
                tx -> {
                  tx.update("UPDATE queue SET dedup_for = coalesce(dedup_for, 0) + 1");
                  return "deployment " + tx.number("SELECT dedup_for FROM queue");
                });
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @Test
  void eachDeploymentLoadsSqliteAndLeavesNoClassLoaderBehind() throws Exception {
    for (int number = 1; number <= 2; number++) {
      WeakReference<ClassLoader> undeployed = deploy("deployment " + number);

      await()
          .until(
              () -> {
                System.gc();
                return undeployed.get() == null;
              });
    }
  }

  @SuppressWarnings("unchecked")
  private WeakReference<ClassLoader> deploy(String expected) throws Exception {
    List<URL> war = new ArrayList<>();
    for (Class<?> part :
        List.of(Stores.class, Use.class, SQLiteConfig.class, IOUtils.class, JsonValue.class)) {
      war.add(part.getProtectionDomain().getCodeSource().getLocation());
    }
    try (URLClassLoader loader =
        new URLClassLoader(war.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Function<Path, String> use =
          (Function<Path, String>)
              loader.loadClass(Use.class.getName()).getConstructor().newInstance();
      assertThat(use.apply(folder)).isEqualTo(expected);
      return new WeakReference<>(loader);
    }
  }
}
