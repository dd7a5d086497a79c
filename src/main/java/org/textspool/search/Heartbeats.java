package org.textspool.search;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.group.Membership;
import org.textspool.message.LockOwner;
import org.textspool.message.Outage;
import org.textspool.pacing.Pace;
import org.textspool.spool.QueueLayout;
import org.textspool.store.GatewayStatus;
import org.textspool.store.NodeStatus;
import org.textspool.store.NodeStatuses;
import org.textspool.store.Nodes;
import org.textspool.store.Store;
import org.textspool.util.Disk;
import org.textspool.util.Times;

/**
 * What the owners of a queue have written about themselves. Reading it opens no message file.
 *
 * @param last what the latest owner left; in a group, the latest to have left it
 * @param fullDisk a folder that textspool has to write to, and that has no space left
 */
public record Heartbeats(
    Instant time,
    List<Node> nodes,
    NodeStatuses.@Nullable Entry last,
    Counters counters,
    @Nullable Path fullDisk) {

  /** Many heartbeats, so that one slow write is no alarm. */
  private static final Duration STALLED_AFTER = Duration.ofSeconds(10);

  /** A process that holds the queue now. */
  public record Node(LockOwner owner, NodeStatus status, Instant heartbeat, boolean stalled) {
    public @Nullable Instant stalledSince() {
      return stalled ? heartbeat : null;
    }
  }

  /**
   * A gateway, over all nodes.
   *
   * @param downSince with the reason, of the longest outage that any node sees
   * @param lastSeen set when nothing is at work, so that the rest is as of then
   * @param attempts by all owners so far, by outcome
   */
  public record GatewayState(
      String name,
      boolean up,
      @Nullable Instant upSince,
      @Nullable Instant downSince,
      @Nullable String reason,
      @Nullable Instant lastSeen,
      Map<String, Long> attempts) {}

  public static Heartbeats read(Store store, QueueLayout layout, Instant now) throws IOException {
    Heartbeats seen = look(store, layout, now);
    // A run that has begun in the middle of the first look is no crash.
    return seen.hasCrashed() ? look(store, layout, now) : seen;
  }

  private static Heartbeats look(Store store, QueueLayout layout, Instant now) throws IOException {
    List<LockOwner> owners = Membership.owners(store, layout);
    Path full =
        Stream.concat(Stream.of(layout.root()), store.file().map(Path::getParent).stream())
            .filter(Disk::isFull)
            .findFirst()
            .orElse(null);
    return store
        .database()
        .read(
            tx -> {
              List<NodeStatuses.Entry> entries = new NodeStatuses(tx).all();
              List<Node> nodes =
                  new Nodes(tx)
                      .all().stream()
                          .filter(node -> owners.contains(node.owner()))
                          .map(node -> nodeOf(node, entries))
                          .toList();
              return new Heartbeats(
                  now, nodes, entries.isEmpty() ? null : entries.get(0), Counters.read(tx), full);
            });
  }

  private static Node nodeOf(Nodes.Node node, List<NodeStatuses.Entry> entries) {
    NodeStatus status =
        entries.stream()
            .filter(entry -> entry.node().equals(node.owner().token()))
            .map(NodeStatuses.Entry::status)
            .findFirst()
            .orElse(NodeStatus.NONE);
    return new Node(
        node.owner(), status, node.heartbeat(), node.silent().compareTo(STALLED_AFTER) > 0);
  }

  /**
   * For a team, with its own counters. It learns whether messages can go, but not how many, nor in
   * whose words not: a gateway may quote a number or a text.
   */
  public Heartbeats cutDownTo(Counters own) {
    return new Heartbeats(
        time,
        nodes.stream()
            .map(
                node ->
                    new Node(
                        new LockOwner("", node.owner().role(), "", 0, "", node.owner().since()),
                        cutDown(node.status()),
                        node.heartbeat(),
                        node.stalled()))
            .toList(),
        last == null ? null : new NodeStatuses.Entry("", last.written(), cutDown(last.status())),
        own,
        fullDisk);
  }

  private static NodeStatus cutDown(NodeStatus status) {
    String why = "an operator of the whole queue can see why";
    List<GatewayStatus> gateways = new ArrayList<>();
    for (GatewayStatus gateway : status.gateways()) {
      Outage outage = gateway.outage() == null ? null : new Outage(gateway.outage().since(), why);
      gateways.add(
          new GatewayStatus(
              gateway.name(),
              new Pace(null, 0, "the gateway is shared"),
              null,
              outage,
              gateway.upSince(),
              Map.of()));
    }
    return new NodeStatus(
        status.running(),
        0,
        status.problem() == null ? null : why,
        status.quietHoursEnd(),
        null,
        gateways);
  }

  /** Whether anyone is at work. If not, what is known of the gateways is as last seen. */
  public boolean isLive() {
    return nodes.stream().anyMatch(node -> !node.stalled());
  }

  public boolean isWatched() {
    return nodes.stream().anyMatch(node -> !node.stalled() && node.owner().role().equals("watch"));
  }

  /** The newest heartbeat, or the last owner's last word if there is none now. */
  public @Nullable Instant lastSeen() {
    return nodes.stream()
        .map(Node::heartbeat)
        .max(Comparator.naturalOrder())
        .orElse(last == null ? null : last.written());
  }

  /** Why the last execution failed. */
  public @Nullable String problem() {
    if (hasCrashed()) {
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
    return byName.entrySet().stream().map(each -> stateOf(each.getKey(), each.getValue())).toList();
  }

  private GatewayState stateOf(String name, List<GatewayStatus> seen) {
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
    Instant asOf = isLive() ? null : lastSeen();
    Map<String, Long> attempts = counters.attemptsAt(name);
    return outage == null
        ? new GatewayState(name, true, upSince, null, null, asOf, attempts)
        : new GatewayState(name, false, null, outage.since(), outage.reason(), asOf, attempts);
  }

  /** What is wrong: a full disk, gateways that are down, stalled owners, a failed run. */
  public List<Finding> faults(Times times) {
    List<Finding> faults = new ArrayList<>();
    if (fullDisk != null) {
      faults.add(
          Finding.of(
                  "disk-full",
                  Check.Level.CRITICAL,
                  "the disk is full: " + fullDisk + " has no space left")
              .about(fullDisk.toString(), null, null));
    }
    List<GatewayState> gateways = gateways();
    for (GatewayState gateway : gateways) {
      if (gateway.downSince() != null) {
        String summary =
            "%s %s since %s: %s"
                .formatted(
                    Finding.titleOf(gateway.name()),
                    isLive() ? "is down" : "was last seen down,",
                    times.of(gateway.downSince()),
                    gateway.reason());
        faults.add(
            Finding.of("down", levelIf(gateways.stream().anyMatch(GatewayState::up)), summary)
                .about(gateway.name(), gateway.downSince(), gateway.reason()));
      }
    }
    for (Node node : nodes) {
      Instant since = node.stalledSince();
      // A heartbeat cannot be written to a full disk, and that is the cause to name.
      if (since != null && fullDisk == null) {
        String process =
            node.owner().host().isEmpty()
                ? "process"
                : "process %d on %s".formatted(node.owner().pid(), node.owner().host());
        String summary =
            "stalled since %s: %s holds the queue and has no heartbeat"
                .formatted(times.of(since), process);
        faults.add(Finding.of("stalled", levelIf(isLive()), summary).about(process, since, null));
      }
    }
    String problem = problem();
    if (problem != null) {
      faults.add(
          Finding.of("run-failed", Check.Level.CRITICAL, "the last execution failed: " + problem)
              .about(null, null, problem));
    }
    return faults;
  }

  private static Check.Level levelIf(boolean someCanGo) {
    return someCanGo ? Check.Level.WARNING : Check.Level.CRITICAL;
  }

  private boolean hasCrashed() {
    return nodes.isEmpty() && last != null && last.status().running();
  }

  private Stream<NodeStatus> current() {
    return nodes.isEmpty()
        ? Stream.ofNullable(last).map(NodeStatuses.Entry::status)
        : nodes.stream().map(Node::status);
  }
}
