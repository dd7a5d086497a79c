package org.textspool.delivery;

import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.stream.JsonGenerator;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.pacing.Pace;
import org.textspool.spool.JsonText;
import org.textspool.spool.QueueLayout;

/**
 * What the owner of a queue leaves on disk for {@code status}, and for the next owner's pacing.
 *
 * @param running still true after a crash
 * @param sent by this owner, since it took the queue
 * @param sentBefore by all owners that had left when this was written
 * @param problem why its last execution failed
 * @param quietHoursEnd set during quiet hours
 */
public record Pulse(
    boolean running,
    long sent,
    long sentBefore,
    @Nullable Instant lastSuccess,
    @Nullable String problem,
    @Nullable Instant quietHoursEnd,
    List<GatewayPace> gateways) {
  public static final Pulse NONE = new Pulse(false, 0, 0, null, null, null, List.of());

  /**
   * One gateway's pace.
   *
   * @param perSecond null while no rate applies
   * @param quietUntil no request may leave before this
   */
  public record GatewayPace(
      String name,
      @Nullable Double perSecond,
      int concurrency,
      String why,
      @Nullable Instant quietUntil) {

    static GatewayPace of(Route route, Time time) {
      long now = time.nanos();
      Pace pace = route.pacer().pace();
      long quiet = route.pacer().quietFor(now);
      Instant until = quiet > 0 ? time.now().plusNanos(quiet) : null;
      return new GatewayPace(
          route.plan().name(), pace.perSecond(), pace.concurrency(), pace.why(), until);
    }

    public void writeTo(JsonGenerator json) {
      json.writeStartObject().write("name", name).write("concurrency", concurrency);
      if (perSecond != null) {
        json.write("perSecond", perSecond);
      }
      JsonText.optional(json, "quietUntil", quietUntil);
      json.write("why", why).writeEnd();
    }

    static GatewayPace from(JsonObject json) {
      return new GatewayPace(
          json.getString("name"),
          json.get("perSecond") instanceof JsonNumber rate ? rate.doubleValue() : null,
          json.getInt("concurrency"),
          json.getString("why"),
          JsonText.instant(json, "quietUntil"));
    }
  }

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

  public static Pulse read(Path file) throws IOException {
    return JsonText.read(file)
        .map(
            json ->
                new Pulse(
                    json.getBoolean("running"),
                    JsonText.number(json, "sent"),
                    JsonText.number(json, "sentBefore"),
                    JsonText.instant(json, "lastSuccess"),
                    JsonText.text(json, "problem"),
                    JsonText.instant(json, "quietHoursEnd"),
                    json.getJsonArray("gateways").getValuesAs(GatewayPace::from)))
        .orElse(NONE);
  }

  String toJson() {
    return JsonText.line(
        json -> {
          json.write("running", running).write("sent", sent).write("sentBefore", sentBefore);
          JsonText.optional(json, "lastSuccess", lastSuccess);
          JsonText.optional(json, "problem", problem);
          JsonText.optional(json, "quietHoursEnd", quietHoursEnd);
          json.writeStartArray("gateways");
          gateways.forEach(gateway -> gateway.writeTo(json));
          json.writeEnd();
        });
  }
}
