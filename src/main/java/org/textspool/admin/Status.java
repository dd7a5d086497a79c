package org.textspool.admin;

import jakarta.json.stream.JsonGenerator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.delivery.Pulse;
import org.textspool.spool.Holder;
import org.textspool.spool.JsonText;
import org.textspool.spool.QueueLayout;

/**
 * How a queue is doing, and why.
 *
 * @param sent by all runs so far; a crash can lose a little of the count
 * @param problem why the last execution failed
 */
public record Status(
    Path queue,
    Instant time,
    Census census,
    List<Node> nodes,
    long sent,
    @Nullable Instant lastSuccess,
    @Nullable String problem) {
  /** A process that drains the queue now. */
  public record Node(Holder holder, Pulse pulse) {}

  public static Status of(Survey survey) throws IOException {
    return of(survey, census(survey));
  }

  /** Takes a census that may be older, since counting a huge queue takes a while. */
  public static Status of(Survey survey, Census census) throws IOException {
    QueueLayout layout = survey.spool().layout();
    Pulse last = Pulse.read(Pulse.fileOf(layout));
    boolean group = Files.exists(layout.groupMark());
    List<Node> nodes = new ArrayList<>();
    for (Holder holder : survey.spool().holders()) {
      nodes.add(
          new Node(
              holder,
              group ? Pulse.read(Pulse.fileOfNode(layout.nodes().resolve(holder.token()))) : last));
    }
    List<Pulse> current =
        nodes.isEmpty() ? List.of(last) : nodes.stream().map(Node::pulse).toList();
    Instant success =
        Stream.concat(Stream.of(last), current.stream())
            .map(Pulse::lastSuccess)
            .filter(Objects::nonNull)
            .max(Comparator.naturalOrder())
            .orElse(null);
    String problem =
        current.stream().map(Pulse::problem).filter(Objects::nonNull).findFirst().orElse(null);
    if (nodes.isEmpty() && last.running()) {
      problem = "its process ended without a word";
    }
    long sent =
        last.sentEver() + (group ? nodes.stream().mapToLong(node -> node.pulse().sent()).sum() : 0);
    return new Status(
        layout.root(), survey.clock().instant(), census, nodes, sent, success, problem);
  }

  public static Census census(Survey survey) throws IOException {
    Census census = new Census(survey.clock().instant());
    survey.forEach(EnumSet.allOf(State.class), census);
    return census;
  }

  public boolean isWatched() {
    return nodes.stream().anyMatch(node -> node.holder().role().equals("watch"));
  }

  /** The one thing that a person most needs to know. */
  public String diagnosis() {
    long unsent =
        census.count(State.WAITING) + census.count(State.DEFERRED) + census.count(State.SENDING);
    if (problem != null) {
      return "the last execution failed: " + problem;
    }
    if (unsent == 0) {
      long shelved = census.count(State.FAILED) + census.count(State.HELD);
      return shelved == 0
          ? "nothing is due"
          : "nothing is due, but failed or held messages wait for a person";
    }
    if (nodes.isEmpty()) {
      return "messages are waiting, and nothing is draining the queue now";
    }
    Pulse pulse = nodes.get(0).pulse();
    if (pulse.quietHoursEnd() != null) {
      return "quiet hours, until " + pulse.quietHoursEnd();
    }
    if (!census.hasDue()) {
      return "deferred messages wait for their next try";
    }
    return "draining; "
        + pulse.gateways().stream()
            .map(Pulse.GatewayPace::why)
            .distinct()
            .collect(Collectors.joining("; "));
  }

  public void writeTo(JsonGenerator json) {
    json.write("queue", queue.toString())
        .write("time", time.toString())
        .write("diagnosis", diagnosis());
    census.writeTo(json);
    json.write("sent", sent).write("watcher", isWatched());
    JsonText.optional(json, "lastSuccess", lastSuccess);
    JsonText.optional(json, "problem", problem);
    json.writeStartArray("nodes");
    for (Node node : nodes) {
      node.holder().writeTo(json.writeStartObject());
      json.write("sent", node.pulse().sent()).writeStartArray("gateways");
      node.pulse().gateways().forEach(gateway -> gateway.writeTo(json));
      json.writeEnd().writeEnd();
    }
    json.writeEnd();
  }
}
