package org.textspool.events;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/**
 * Turns gateways' outages into events for hooks. A file marks each outage that was told of, so one
 * that spans many runs or nodes is one event, and the run that sees it end says so.
 */
public final class OutageEvents {
  private final Path folder;
  private final EventLog log;
  private final Set<String> heardFrom = ConcurrentHashMap.newKeySet();

  OutageEvents(Path folder, EventLog log) {
    this.folder = folder;
    this.log = log;
  }

  public synchronized void down(String gateway, String reason) throws IOException {
    heardFrom.add(gateway);
    if (log.hasHooks() && !Files.exists(markOf(gateway))) {
      log.appendForHooks(
          EventTypes.GATEWAY_DOWN, json -> json.write("gateway", gateway).write("reason", reason));
      Disk.replace(markOf(gateway), JsonText.line(json -> json.write("reason", reason)));
    }
  }

  /** The event has the reason for which it had been down. */
  public synchronized void up(String gateway) throws IOException {
    heardFrom.add(gateway);
    if (Files.exists(markOf(gateway))) {
      String reason =
          JsonText.read(markOf(gateway)).map(mark -> mark.getString("reason", "")).orElse("");
      log.appendForHooks(
          EventTypes.GATEWAY_UP, json -> json.write("gateway", gateway).write("reason", reason));
      Files.deleteIfExists(markOf(gateway));
    }
  }

  /** A gateway has taken a message, which ends an outage that only an earlier run saw. */
  public void accepted(String gateway) throws IOException {
    if (!heardFrom.contains(gateway)) {
      up(gateway);
    }
  }

  private Path markOf(String gateway) {
    return folder.resolve(gateway + ".down");
  }
}
