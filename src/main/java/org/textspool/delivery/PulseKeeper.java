package org.textspool.delivery;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.textspool.message.Priority;
import org.textspool.pacing.Rate;
import org.textspool.spool.Disk;
import org.textspool.spool.Stores;

/** Carries the pace from one owner of a queue to the next, and publishes it meanwhile. */
final class PulseKeeper {
  private final Path file;
  private final Path whileRunning;
  private final Board board;
  private final Tally tally;
  private final SendingRules rules;
  private final Pulse inherited;
  private Pulse written = Pulse.NONE;
  private @Nullable String problem;

  PulseKeeper(Stores stores, Board board, Tally tally, SendingRules rules) throws IOException {
    this.rules = rules;
    this.file = Pulse.fileOf(stores.layout());
    this.whileRunning =
        stores.claims().isShared() ? Pulse.fileOfNode(stores.claims().folder()) : file;
    this.board = board;
    this.tally = tally;
    this.inherited = Pulse.read(file);
    for (Pulse.GatewayPace earlier : inherited.gateways()) {
      Route route = board.routes.named(earlier.name());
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
    List<Pulse.GatewayPace> paces =
        board.read(
            () ->
                board.routes.all().stream().map(r -> Pulse.GatewayPace.of(r, board.time)).toList());
    Instant success = tally.lastSuccess();
    Instant now = board.time.now();
    Instant opening = rules.nextOpening(now, Priority.NORMAL);
    // Other nodes may have left since this one came.
    Pulse before = running || whileRunning.equals(file) ? inherited : Pulse.read(file);
    Pulse pulse =
        new Pulse(
            running,
            tally.sentEver(),
            before.sentEver(),
            success == null ? inherited.lastSuccess() : success,
            problem,
            opening.isAfter(now) ? opening : null,
            paces);
    if (!pulse.equals(written)) {
      Disk.replace(running ? whileRunning : file, pulse.toJson());
      written = pulse;
    }
  }

  private Duration quietTime(Pulse.GatewayPace earlier, @Nullable Rate rate) {
    Instant until = earlier.quietUntil();
    Duration left = until == null ? Duration.ZERO : Duration.between(board.time.now(), until);
    // An owner that crashed may have sent once more after its last pulse.
    Duration least = inherited.running() && rate != null ? rate.timeFor(1) : Duration.ZERO;
    return left.compareTo(least) > 0 ? left : least;
  }
}
