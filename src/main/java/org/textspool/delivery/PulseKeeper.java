package org.textspool.delivery;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Priority;
import org.textspool.pacing.Rate;
import org.textspool.spool.GatewayStatus;
import org.textspool.spool.NodeStatus;
import org.textspool.spool.Stores;
import org.textspool.util.Disk;
import org.textspool.util.Time;

/** Carries the pace from one owner of a queue to the next, and publishes it meanwhile. */
final class PulseKeeper {
  private final Path file;
  private final Path whileRunning;
  private final Board board;
  private final Tally tally;
  private final SendingRules rules;
  private final NodeStatus inherited;
  private NodeStatus written = NodeStatus.NONE;
  private @Nullable String problem;

  PulseKeeper(Stores stores, Board board, Tally tally, SendingRules rules) throws IOException {
    this.rules = rules;
    this.file = NodeStatus.fileOf(stores.layout());
    this.whileRunning =
        stores.claims().isShared() ? NodeStatus.fileOfNode(stores.claims().folder()) : file;
    this.board = board;
    this.tally = tally;
    this.inherited = NodeStatus.read(file);
    for (GatewayStatus earlier : inherited.gateways()) {
      Gateway route = board.routes.named(earlier.name());
      if (route != null) {
        route
            .pacer()
            .holdFor(board.time.nanos(), quietTime(earlier, route.plan().rate()).toNanos());
      }
    }
  }

  synchronized void setProblem(@Nullable String latest) {
    problem = latest;
  }

  /** Writes only what has changed, so that an idle owner leaves the disk alone. */
  synchronized void publish(boolean running) throws IOException {
    List<GatewayStatus> paces =
        board.read(() -> board.routes.all().stream().map(r -> statusOf(r, board.time)).toList());
    Instant success = tally.lastSuccess();
    Instant now = board.time.now();
    Instant opening = rules.nextOpening(now, Priority.NORMAL);
    // Other nodes may have left since this one came.
    NodeStatus before = running || whileRunning.equals(file) ? inherited : NodeStatus.read(file);
    NodeStatus pulse =
        new NodeStatus(
            running,
            null,
            tally.sentEver(),
            before.sentEver(),
            success == null ? inherited.lastSuccess() : success,
            problem,
            opening.isAfter(now) ? opening : null,
            null,
            paces);
    if (!pulse.equals(written)) {
      Disk.replace(running ? whileRunning : file, pulse.toJson());
      written = pulse;
    }
  }

  private static GatewayStatus statusOf(Gateway route, Time time) {
    long quiet = route.pacer().quietFor(time.nanos());
    return new GatewayStatus(
        route.plan().name(),
        route.pacer().pace(),
        quiet > 0 ? time.now().plusNanos(quiet) : null,
        null,
        Map.of(),
        Map.of(),
        Map.of());
  }

  private Duration quietTime(GatewayStatus earlier, @Nullable Rate rate) {
    Instant until = earlier.quietUntil();
    Duration left = until == null ? Duration.ZERO : Duration.between(board.time.now(), until);
    // An owner that crashed may have sent once more after its last pulse.
    Duration least = inherited.running() && rate != null ? rate.timeFor(1) : Duration.ZERO;
    return left.compareTo(least) > 0 ? left : least;
  }
}
