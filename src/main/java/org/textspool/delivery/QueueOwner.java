package org.textspool.delivery;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.textspool.spool.Stores;
import org.textspool.util.Disk;

/** Holds a queue's lock, journal, index and pace, for one execution after another. */
public final class QueueOwner implements Closeable {
  private static final Duration BUSY_SCAN = Duration.ofMillis(25);
  private static final Duration IDLE_SCAN = Duration.ofMillis(200);
  private static final Duration TICK = Duration.ofMillis(250);
  private static final int TICKS_IN_A_SECOND = 4;
  private static final int TICKS_IN_AN_HOUR = 3600 * TICKS_IN_A_SECOND;

  private final Stores stores;
  private final DeliveryPlan plan;
  private final Tally tally;
  private final Board board;
  private final Bookkeeper books;
  private final PulseKeeper pulse;
  private final Scanner scanner;
  private final Succession succession;
  private final Chore inheriting;
  private final Chore scanning = new Chore("textspool-scanner", this::scan, this::halt);
  private final Chore keeping = new Chore("textspool-keeper", this::tick, this::halt);
  private long ticks;
  private volatile @Nullable Drain drain;

  /** Set once the owner must not start another execution. */
  private volatile @Nullable StopReason halted;

  /**
   * An execution's end.
   *
   * @param stillDeferred the messages that wait for another try, from this execution or earlier
   */
  public record Result(StopReason ending, Report report, long stillDeferred) {}

  private QueueOwner(Stores stores, DeliveryPlan plan, Observer observer) throws IOException {
    this.stores = stores;
    this.plan = plan;
    tally = new Tally(observer, plan.time());
    board = new Board(plan.policy().ordered(), plan.screening(), stores, plan.time());
    books = new Bookkeeper(stores, plan.screening(), plan.time());
    pulse = new PulseKeeper(stores, board, tally, plan.screening().rules());
    new Recovery(books, tally).run();
    pulse.publish(true);
    Inspector inspector = new Inspector(stores.inbox(), plan.screening(), stores.journal());
    DirectoryFeed feed = new DirectoryFeed(stores.layout().root(), plan.fileEvents());
    scanner = new Scanner(board, inspector, plan.policy(), feed);
    scanner.onRequest(scanning::hurry);
    succession = new Succession(books, tally, scanner);
    inheriting = new Chore("textspool-heir", succession::round, this::halt);
  }

  /** Recovers from a crash if need be. Closes the stores and the gateways, also if it fails. */
  public static QueueOwner open(Stores stores, DeliveryPlan plan, Observer observer)
      throws IOException {
    try {
      QueueOwner owner = new QueueOwner(stores, plan, observer);
      owner.scanning.start();
      owner.keeping.start();
      owner.inheriting.start();
      return owner;
    } catch (IOException | RuntimeException e) {
      try (stores) {
        plan.screening().routes().close();
        throw e;
      }
    }
  }

  public synchronized Drain begin(long execution, BooleanSupplier runtimeSaysStop) {
    if (drain != null) {
      throw new IllegalStateException("an execution is draining this queue already");
    }
    Dispatcher dispatcher =
        new Dispatcher(board, plan.policy(), succession, new Outages(board.routes, tally));
    Drain started =
        new Drain(
            plan.policy(),
            new Intake(stores, plan.screening(), books, tally, plan.time()),
            new Courier(books, dispatcher, plan.retry(), tally, execution),
            runtimeSaysStop);
    drain = started;
    StopReason ending = halted;
    if (ending != null) {
      dispatcher.end(ending);
    }
    pulse.setProblem(null);
    scanning.hurry();
    return started;
  }

  /** To be called once every worker of the drain has left. */
  public synchronized Result end(Drain ended) {
    drain = null;
    StopReason ending = Objects.requireNonNullElse(ended.dispatcher().ending(), StopReason.STOPPED);
    scanner.leftWaiting().forEach(tally::leftWaiting);
    String problem = ending.isFailure() ? ending.reason() : null;
    pulse.setProblem(problem);
    Report report = tally.closeExecution(board.read(board.backlog::laterCount), problem);
    return new Result(ending, report, deferredCount());
  }

  /** Whether an execution would have anything to do or to report. */
  public boolean hasWork() {
    return tally.hasNews() || (board.primed && board.read(board.selector::hasDueWork));
  }

  public long deferredCount() {
    return board.read(board.backlog::deferredCount);
  }

  /** Lets the requests in flight finish, and starts no more. */
  public void stop() {
    stores.lock().hurry();
    halt(StopReason.STOPPED);
  }

  /** Whether its group took this node for dead. A new owner can join again. */
  public boolean wasEvicted() {
    return stores.lock().isLost();
  }

  /** Present after a stop, or a failure that no further execution would get past. */
  public Optional<StopReason> halted() {
    return Optional.ofNullable(halted);
  }

  /** A failure is announced and not thrown, since it would hide the report of what was sent. */
  @Override
  public void close() {
    stores.lock().hurry();
    inheriting.close();
    scanning.close();
    keeping.close();
    try (stores;
        scanner) {
      plan.screening().routes().close();
      pulse.publish(false);
    } catch (IOException e) {
      tally.announce(
          "the queue's records were not closed cleanly, so the next run will recover: "
              + Disk.describe(e));
    }
  }

  private synchronized void halt(StopReason ending) {
    StopReason earlier = halted;
    halted = earlier != null && earlier.isFailure() ? earlier : ending;
    Drain running = drain;
    if (running != null) {
      running.dispatcher().end(ending);
    }
  }

  private Duration scan() throws IOException {
    boolean more = scanner.round(new Adoption(stores, board)::adoptPending);
    return more ? Duration.ZERO : drain == null ? IDLE_SCAN : BUSY_SCAN;
  }

  private Duration tick() throws IOException {
    if (stores.lock().isStopRequested()) {
      stop();
    }
    pulse.publish(true);
    ticks++;
    if (ticks % TICKS_IN_A_SECOND == 1) {
      stores.journal().maintain();
      stores.history().maintain();
    }
    if (ticks % TICKS_IN_AN_HOUR == 0) {
      Recovery.forgetWithdrawn(stores, plan.time().now().minus(Duration.ofHours(1)));
    }
    return TICK;
  }
}
