package org.textspool.index;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.spool.LockOwner;
import org.textspool.spool.MessageState;
import org.textspool.spool.NodeStatus;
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
    QueueCounts counts,
    List<Node> nodes,
    long sent,
    @Nullable Instant lastSuccess,
    @Nullable String problem) {
  /** A process that drains the queue now. */
  public record Node(LockOwner owner, NodeStatus status) {}

  /** Takes counts that may be older, since counting a huge queue takes a while. */
  public static Status of(QueueIndex index, QueueCounts counts) throws IOException {
    QueueLayout layout = index.store().layout();
    NodeStatus last = NodeStatus.read(NodeStatus.fileOf(layout));
    boolean group = Files.exists(layout.groupMark());
    List<Node> nodes = new ArrayList<>();
    for (LockOwner owner : index.store().owners()) {
      nodes.add(
          new Node(
              owner,
              group
                  ? NodeStatus.read(NodeStatus.fileOfNode(layout.nodes().resolve(owner.token())))
                  : last));
    }
    List<NodeStatus> current =
        nodes.isEmpty() ? List.of(last) : nodes.stream().map(Node::status).toList();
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
        last.sentEver()
            + (group ? nodes.stream().mapToLong(node -> node.status().sent()).sum() : 0);
    return new Status(
        layout.root(), index.clock().instant(), counts, nodes, sent, success, problem);
  }

  public boolean isWatched() {
    return nodes.stream().anyMatch(node -> node.owner().role().equals("watch"));
  }

  /** The one thing that a person most needs to know. */
  public String diagnosis() {
    long unsent =
        counts.count(MessageState.WAITING)
            + counts.count(MessageState.DEFERRED)
            + counts.count(MessageState.SENDING);
    if (problem != null) {
      return "the last execution failed: " + problem;
    }
    if (unsent == 0) {
      long shelved = counts.count(MessageState.FAILED) + counts.count(MessageState.HELD);
      return shelved == 0
          ? "nothing is due"
          : "nothing is due, but failed or held messages wait for a person";
    }
    if (nodes.isEmpty()) {
      return "messages are waiting, and nothing is draining the queue now";
    }
    NodeStatus status = nodes.get(0).status();
    if (status.quietHoursEnd() != null) {
      return "quiet hours, until " + status.quietHoursEnd();
    }
    if (!counts.hasDue()) {
      return "deferred messages wait for their next try";
    }
    return "draining; "
        + status.gateways().stream()
            .map(gateway -> gateway.pace().why())
            .distinct()
            .collect(Collectors.joining("; "));
  }
}
