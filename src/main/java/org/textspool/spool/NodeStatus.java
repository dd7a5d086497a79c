package org.textspool.spool;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.util.JsonText;

/**
 * What the owner of a queue leaves on disk for {@code status}, and for the next owner's pacing.
 *
 * @param running still true after a crash
 * @param heartbeat when this was written; null if release 0.1.0 wrote it
 * @param sent by this owner, since it took the queue
 * @param sentBefore by all owners that had left when this was written
 * @param problem why its last execution failed
 * @param quietHoursEnd set during quiet hours
 * @param oldestDue when the oldest due message that this owner knows of was queued
 */
public record NodeStatus(
    boolean running,
    @Nullable Instant heartbeat,
    long sent,
    long sentBefore,
    @Nullable Instant lastSuccess,
    @Nullable String problem,
    @Nullable Instant quietHoursEnd,
    @Nullable Instant oldestDue,
    List<GatewayStatus> gateways) {
  public static final NodeStatus NONE =
      new NodeStatus(false, null, 0, 0, null, null, null, null, List.of());

  /** A running owner writes its status at least this often. */
  public static final Duration HEARTBEAT = Duration.ofSeconds(2);

  public long sentEver() {
    return sentBefore + sent;
  }

  public static Path fileOf(QueueLayout layout) {
    return layout.state("pulse");
  }

  /** Where a node of a group keeps its own while it runs. It goes when the node's folder does. */
  public static Path fileOfNode(Path claimFolder) {
    return claimFolder.resolve(".pulse");
  }

  public static NodeStatus read(Path file) throws IOException {
    return JsonText.read(file).map(NodeStatus::from).orElse(NONE);
  }

  public String toJson() {
    return JsonText.line(
        json -> {
          json.write("running", running).write("sent", sent).write("sentBefore", sentBefore);
          JsonText.optional(json, "heartbeat", heartbeat);
          JsonText.optional(json, "lastSuccess", lastSuccess);
          JsonText.optional(json, "problem", problem);
          JsonText.optional(json, "quietHoursEnd", quietHoursEnd);
          JsonText.optional(json, "oldestDue", oldestDue);
          json.writeStartArray("gateways");
          gateways.forEach(gateway -> gateway.writeTo(json));
          json.writeEnd();
        });
  }

  private static NodeStatus from(JsonObject json) {
    return new NodeStatus(
        json.getBoolean("running"),
        JsonText.instant(json, "heartbeat"),
        JsonText.number(json, "sent"),
        JsonText.number(json, "sentBefore"),
        JsonText.instant(json, "lastSuccess"),
        JsonText.text(json, "problem"),
        JsonText.instant(json, "quietHoursEnd"),
        JsonText.instant(json, "oldestDue"),
        json.getJsonArray("gateways").getValuesAs(GatewayStatus::from));
  }
}
