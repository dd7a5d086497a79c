package org.textspool.search;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.message.LockOwner;
import org.textspool.message.Outage;
import org.textspool.spool.GatewayStatus;
import org.textspool.spool.NodeStatus;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.QueueStore;
import org.textspool.util.Times;

/**
 * What the owners of a queue have written about themselves. Reading it opens no message file.
 *
 * @param last what the latest owner left; in a group, the latest to have left it
 */
public record Heartbeats(Instant time, List<Node> nodes, NodeStatus last) {
  /** The name under which owners record the gateway of the unprefixed settings. */
  public static final String UNNAMED_GATEWAY = "default";

  /** Five heartbeats, so that one slow write is no alarm. */
  private static final Duration STALLED_AFTER = NodeStatus.HEARTBEAT.multipliedBy(5);

  /**
   * A process that holds the queue now.
   *
   * @param heartbeat null for release 0.1.0, which has none
   */
  public record Node(
      LockOwner owner, NodeStatus status, @Nullable Instant heartbeat, boolean stalled) {
    public @Nullable Instant stalledSince() {
      return stalled ? heartbeat : null;
    }
  }

  /**
   * A gateway, over all nodes.
   *
   * @param outage the longest that any node sees; null while it is up for all
   * @param attempts by all owners so far, by outcome
   */
  public record GatewayState(
      String name,
      @Nullable Outage outage,
      @Nullable Instant upSince,
      Map<String, Long> attempts) {}

  public static Heartbeats read(QueueStore store, Instant now) throws IOException {
    QueueLayout layout = store.layout();
    List<LockOwner> owners = store.owners();
    NodeStatus last = NodeStatus.read(NodeStatus.fileOf(layout));
    if (owners.isEmpty() && last.running()) {
      // A run that has begun since the first look is no crash.
      owners = store.owners();
    }

    List<Node> nodes = new ArrayList<>();
    for (LockOwner owner : owners) {
      NodeStatus status = store.statusOf(owner);
      Instant beat = status.heartbeat();
      // Until a new owner's first write, the file is still the previous one's.
      if (beat != null && beat.isBefore(owner.since())) {
        beat = owner.since();
      }
      nodes.add(
          new Node(owner, status, beat, beat != null && beat.plus(STALLED_AFTER).isBefore(now)));
    }
    return new Heartbeats(now, nodes, last);
  }

  /** Whether anyone is at work. If not, what is known of the gateways is as last seen. */
  public boolean isLive() {
    return nodes.stream().anyMatch(node -> !node.stalled());
  }

  public boolean isWatched() {
    return nodes.stream().anyMatch(node -> !node.stalled() && node.owner().role().equals("watch"));
  }

  /** By all runs so far; a crash can lose a little of the count. */
  public long sent() {
    return (last.running() && !nodes.isEmpty() ? last.sentBefore() : last.sentEver())
        + nodes.stream()
            .map(Node::status)
            .filter(NodeStatus::running)
            .mapToLong(NodeStatus::sent)
            .sum();
  }

  public @Nullable Instant lastSuccess() {
    return Stream.concat(Stream.of(last), current())
        .map(NodeStatus::lastSuccess)
        .filter(Objects::nonNull)
        .max(Comparator.naturalOrder())
        .orElse(null);
  }

  /** The newest heartbeat, of the last owner if there is none now. */
  public @Nullable Instant lastSeen() {
    return current()
        .map(NodeStatus::heartbeat)
        .filter(Objects::nonNull)
        .max(Comparator.naturalOrder())
        .orElse(null);
  }

  /** Why the last execution failed. */
  public @Nullable String problem() {
    if (nodes.isEmpty() && last.running()) {
      return "its process ended without a word";
    }
    return current().map(NodeStatus::problem).filter(Objects::nonNull).findFirst().orElse(null);
  }

  public List<GatewayState> gateways() {
    Map<String, List<GatewayStatus>> byName =
        current()
            .flatMap(status -> status.gateways().stream())
            .collect(
                Collectors.groupingBy(
                    GatewayStatus::name, LinkedHashMap::new, Collectors.toList()));
    List<GatewayState> gateways = new ArrayList<>();
    byName.forEach(
        (name, seen) -> {
          Outage outage =
              seen.stream()
                  .map(GatewayStatus::outage)
                  .filter(Objects::nonNull)
                  .min(Comparator.comparing(Outage::since))
                  .orElse(null);
          Instant upSince =
              seen.stream()
                  .map(GatewayStatus::upSince)
                  .filter(Objects::nonNull)
                  .min(Comparator.naturalOrder())
                  .orElse(null);
          gateways.add(
              new GatewayState(
                  name, outage, outage == null ? upSince : null, attempts(name, seen)));
        });
    return gateways;
  }

  /** What is wrong, in a sentence each: gateways that are down, stalled owners, a failed run. */
  public List<String> faults(Times times) {
    List<String> faults = new ArrayList<>();
    for (GatewayState gateway : gateways()) {
      Outage outage = gateway.outage();
      if (outage != null) {
        faults.add(
            "%s %s since %s: %s"
                .formatted(
                    gateway.name().equals(UNNAMED_GATEWAY)
                        ? "the gateway"
                        : "gateway " + gateway.name(),
                    isLive() ? "is down" : "was last seen down,",
                    times.of(outage.since()),
                    outage.reason()));
      }
    }
    for (Node node : nodes) {
      Instant since = node.stalledSince();
      if (since != null) {
        faults.add(
            "stalled since %s: process %d on %s holds the queue and has no heartbeat"
                .formatted(times.of(since), node.owner().pid(), node.owner().host()));
      }
    }
    String problem = problem();
    if (problem != null) {
      faults.add("the last execution failed: " + problem);
    }
    return faults;
  }

  /** An owner adds its own to the counts of those before it only when it leaves. */
  private Map<String, Long> attempts(String name, List<GatewayStatus> seen) {
    Map<String, Long> sum = new TreeMap<>();
    last.gateways().stream()
        .filter(gateway -> gateway.name().equals(name))
        .forEach(
            gateway ->
                sum.putAll(
                    last.running() && !nodes.isEmpty()
                        ? gateway.attemptsBefore()
                        : gateway.attemptsEver()));
    if (nodes.stream().anyMatch(node -> node.status().running())) {
      seen.forEach(
          gateway ->
              gateway.attempts().forEach((outcome, count) -> sum.merge(outcome, count, Long::sum)));
    }
    return sum;
  }

  private Stream<NodeStatus> current() {
    return nodes.isEmpty() ? Stream.of(last) : nodes.stream().map(Node::status);
  }
}
