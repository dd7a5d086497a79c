package org.textspool.app;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.textspool.group.Membership;
import org.textspool.message.LockOwner;
import org.textspool.message.Pause;
import org.textspool.message.Teams;
import org.textspool.routing.GatewayPlan;
import org.textspool.settings.GatewayKeys;
import org.textspool.settings.Settings;
import org.textspool.spool.QueueLayout;
import org.textspool.store.Database;
import org.textspool.store.NodeStatuses;
import org.textspool.store.Pauses;
import org.textspool.store.Store;
import org.textspool.util.BadInputException;
import org.textspool.util.Printable;

/** Stops sending for a while, for the whole queue, a gateway or a team, and lets it go on. */
public record PauseService(Store store, QueueLayout layout, Settings settings, Clock clock) {
  private static final int LONGEST_REASON = 500;

  /** Twice the usual connect-timeout: a request that is still open then is with its gateway. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  /**
   * What a person has asked for. Null stands for every gateway, and for every team.
   *
   * @param byTeam the person belongs to that team, and cannot change what others have set for it
   */
  public record Order(
      @Nullable String gateway, @Nullable String team, String reason, String by, boolean byTeam) {}

  /**
   * @param changed false if it was so already
   * @param paused all that are in force now
   * @param inFlight the requests that began before the pause, and have had no answer yet
   */
  public record Result(boolean changed, List<Pause> paused, long inFlight) {}

  /** Returns once the requests that had begun are answered, or have long left. */
  public Result pause(Order order) throws IOException, BadInputException, InterruptedException {
    Pause pause = pauseOf(order);
    checkKnown(pause.gateway());
    boolean changed =
        store
            .database()
            .write(Database.Durability.SYNCED, tx -> add(new Pauses(tx), pause, order.byTeam()));
    long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
    long inFlight = countInFlight(pause);
    while (inFlight > 0 && System.nanoTime() - deadline < 0) {
      Thread.sleep(20);
      inFlight = countInFlight(pause);
    }
    return new Result(changed, seenWith(order), inFlight);
  }

  /** Ends only the pause of just that scope, so that nobody lifts another's by accident. */
  public Result resume(Order order) throws IOException, BadInputException {
    Pause end = pauseOf(order);
    boolean changed =
        store
            .database()
            .write(
                Database.Durability.SYNCED,
                tx ->
                    (!order.byTeam() || new Pauses(tx).isTeamsOwn(end))
                        && new Pauses(tx).remove(end));
    return new Result(changed, seenWith(order), 0);
  }

  private List<Pause> seenWith(Order order) throws IOException {
    String team = order.byTeam() ? requireNonNull(order.team()) : Teams.NONE;
    return store.database().read(tx -> new Pauses(tx).seenBy(team));
  }

  /** A repeat leaves the first as it is, unless it brings a new reason or outranks the team. */
  private static boolean add(Pauses pauses, Pause pause, boolean byTeam) throws IOException {
    Pause earlier = pauses.all().stream().filter(pause::hasScopeOf).findAny().orElse(null);
    boolean isNew =
        earlier == null
            || (pauses.isTeamsOwn(pause) == byTeam
                ? !pause.reason().isEmpty() && !pause.reason().equals(earlier.reason())
                : !byTeam);
    if (isNew) {
      pauses.add(pause, byTeam);
    }
    return isNew;
  }

  /** What a dead sender has left in doubt is going nowhere. */
  private long countInFlight(Pause pause) throws IOException {
    List<String> alive = Membership.owners(store, layout).stream().map(LockOwner::token).toList();
    return store.database().read(tx -> new Pauses(tx).sendersUnder(pause)).stream()
        .filter(alive::contains)
        .count();
  }

  private Pause pauseOf(Order order) throws BadInputException {
    String gateway =
        order.gateway() == null ? null : order.gateway().strip().toLowerCase(Locale.ROOT);
    if (gateway != null && !gateway.matches("[a-z0-9]{1,100}")) {
      throw new BadInputException(
          BadInputException.quoted(gateway) + " cannot be a gateway: give letters and digits");
    }
    if (order.reason().length() > LONGEST_REASON) {
      throw new BadInputException("give a reason of at most " + LONGEST_REASON + " characters");
    }
    return new Pause(
        gateway,
        order.team() == null ? null : Teams.named(order.team()),
        Printable.line(order.by(), LONGEST_REASON),
        Printable.line(order.reason().strip(), 10 * LONGEST_REASON),
        clock.instant().truncatedTo(ChronoUnit.MILLIS));
  }

  /** A misspelt name would stop nothing. This process may lack the settings that senders have. */
  private void checkKnown(@Nullable String gateway) throws IOException, BadInputException {
    Set<String> known = GatewayFactory.namesIn(settings);
    if (settings.isSet(GatewayKeys.URL)) {
      known.add(GatewayPlan.DEFAULT);
    }
    for (NodeStatuses.Entry node : store.database().read(tx -> new NodeStatuses(tx).all())) {
      node.status().gateways().forEach(seen -> known.add(seen.name()));
    }
    if (gateway != null && !known.isEmpty() && !known.contains(gateway)) {
      throw new BadInputException(
          "no gateway is named '%s': use one of %s".formatted(gateway, String.join(", ", known)));
    }
  }
}
