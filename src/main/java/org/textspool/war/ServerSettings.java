package org.textspool.war;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.textspool.app.Stores;
import org.textspool.app.Wiring;
import org.textspool.job.Mode;
import org.textspool.settings.Key;
import org.textspool.settings.SettingsException;
import org.textspool.settings.Sources;

/** Settings on a server. They are read anew each time, so a changed file needs no redeployment. */
public final class ServerSettings {
  private final Stores stores;

  public ServerSettings(Stores stores) {
    this.stores = stores;
  }

  public Wiring wiring() {
    return wiring(Map.of());
  }

  public Wiring wiring(Map<String, String> jobParameters) {
    for (String name : jobParameters.keySet()) {
      if (Sources.keyOf(name, name).exposure() != Key.Exposure.OPEN) {
        throw new SettingsException(
            name + " cannot be a job parameter, because those are stored: set textspool." + name);
      }
    }
    Map<String, String> properties = new HashMap<>();
    Config server = ConfigProvider.getConfig();
    for (ConfigSource source : server.getConfigSources()) {
      // That one respells each variable with dots, which would lose the hyphens in our names.
      if (!source.getName().toLowerCase(Locale.ROOT).contains("env")) {
        source.getPropertyNames().stream()
            .filter(name -> name.startsWith("textspool."))
            .forEach(
                name ->
                    properties.put(name, server.getOptionalValue(name, String.class).orElse("")));
      }
    }
    Wiring wiring =
        new Wiring(() -> Sources.layered(jobParameters, System.getenv(), properties), stores);
    if (wiring.mode() != Mode.ONCE) {
      throw new SettingsException(
          "watch and wait are for the command line: on a server, set schedule");
    }
    return wiring;
  }
}
