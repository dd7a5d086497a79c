package org.textspool.index;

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
import org.textspool.spool.LockOwner;
import org.textspool.spool.MessageState;
import org.textspool.spool.NodeStatus;
import org.textspool.spool.QueueLayout;
import org.textspool.util.JsonText;

/**
 * How a queue is doing, and why.
 *
 * @param sent by all runs so far; a crash can lose a little of the count
 * @param problem why the last execution failed
 */
public record Status(
    Path queue,
    Instant time,
    QueueCounts census,
    List<Node> nodes,
    long sent,
    @Nullable Instant lastSuccess,
    @Nullable String problem) {
  /** A process that drains the queue now. */
  public record Node(LockOwner holder, NodeStatus pulse) {}

  public static Status of(QueueIndex survey) throws IOException {
    return of(survey, census(survey));
  }

  /** Takes a census that may be older, since counting a huge queue takes a while. */
  public static Status of(QueueIndex survey, QueueCounts census) throws IOException {
    QueueLayout layout = survey.store().layout();
    NodeStatus last = NodeStatus.read(NodeStatus.fileOf(layout));
    boolean group = Files.exists(layout.groupMark());
    List<Node> nodes = new ArrayList<>();
    for (LockOwner holder : survey.store().owners()) {
      nodes.add(
          new Node(
              holder,
              group
                  ? NodeStatus.read(NodeStatus.fileOfNode(layout.nodes().resolve(holder.token())))
                  : last));
    }
    List<NodeStatus> current =
        nodes.isEmpty() ? List.of(last) : nodes.stream().map(Node::pulse).toList();
    Instant success =
        Stream.concat(Stream.of(last), current.stream())
            .map(NodeStatus::lastSuccess)
            .filter(Objects::nonNull)
            .max(Comparator.naturalOrder())
            .orElse(null);
    String problem =
        current.stream().map(NodeStatus::problem).filter(Objects::nonNull).findFirst().orElse(null);
    if (nodes.isEmpty() && last.running()) {
      problem = "its process ended without a word";
    }
    long sent =
        last.sentEver() + (group ? nodes.stream().mapToLong(node -> node.pulse().sent()).sum() : 0);
    return new Status(
        layout.root(), survey.clock().instant(), census, nodes, sent, success, problem);
  }

  public static QueueCounts census(QueueIndex survey) throws IOException {
    QueueCounts census = new QueueCounts(survey.clock().instant());
    survey.forEach(EnumSet.allOf(MessageState.class), census);
    return census;
  }

  public boolean isWatched() {
    return nodes.stream().anyMatch(node -> node.holder().role().equals("watch"));
  }

  /** The one thing that a person most needs to know. */
  public String diagnosis() {
    long unsent =
        census.count(MessageState.WAITING)
            + census.count(MessageState.DEFERRED)
            + census.count(MessageState.SENDING);
    if (problem != null) {
      return "the last execution failed: " + problem;
    }
    if (unsent == 0) {
      long shelved = census.count(MessageState.FAILED) + census.count(MessageState.HELD);
      return shelved == 0
          ? "nothing is due"
          : "nothing is due, but failed or held messages wait for a person";
    }
    if (nodes.isEmpty()) {
      return "messages are waiting, and nothing is draining the queue now";
    }
    NodeStatus pulse = nodes.get(0).pulse();
    if (pulse.quietHoursEnd() != null) {
      return "quiet hours, until " + pulse.quietHoursEnd();
    }
    if (!census.hasDue()) {
      return "deferred messages wait for their next try";
    }
    return "draining; "
        + pulse.gateways().stream()
            .map(gateway -> gateway.pace().why())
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
