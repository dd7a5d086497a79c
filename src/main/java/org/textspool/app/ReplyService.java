package org.textspool.app;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.logging.Logger;
import org.textspool.events.EventLog;
import org.textspool.events.ReplyHistory;
import org.textspool.format.Senders;
import org.textspool.inbound.KeywordActions;
import org.textspool.inbound.Keywords;
import org.textspool.inbound.Replies;
import org.textspool.inbound.ReplyRecorder;
import org.textspool.message.IncomingMessage;
import org.textspool.settings.ReplyKeys;
import org.textspool.settings.Settings;
import org.textspool.settings.SettingsException;
import org.textspool.spool.IncomingFolder;
import org.textspool.util.Disk;
import org.textspool.util.Printable;

/** Stores the replies that callbacks bring, with or without a run. */
public final class ReplyService implements IncomingSink {
  /** Longer than any gateway goes on repeating a call. */
  private static final Duration REMEMBERED = Duration.ofDays(7);

  private static final Duration UPKEEP = Duration.ofSeconds(5);
  private static final Duration FORGETTING = Duration.ofHours(1);

  private final Consumer<String> announce;
  private Instant nextForgetting = Instant.MIN;
  private String lastTrouble = "";

  public ReplyService() {
    this(news -> Logger.getLogger("textspool").warning(news));
  }

  public ReplyService(Consumer<String> announce) {
    this.announce = announce;
  }

  /** Checks the settings of replies, so that a wrong one is told at the start. */
  static void check(Settings settings) {
    if (settings.isSet(ReplyKeys.STOP_WORDS) || settings.isSet(ReplyKeys.START_WORDS)) {
      new Keywords(settings);
    }
    settings.isOn(ReplyKeys.HISTORY_REPLIES);
    settings.positiveDuration(ReplyKeys.PARTS_WAIT);
  }

  @Override
  public void store(Wiring wiring, String gateway, List<IncomingMessage> messages)
      throws IOException {
    try (EventLog events = OptOutService.eventsOf(wiring)) {
      Replies replies = replies(wiring, events);
      for (IncomingMessage message : messages) {
        replies.store(gateway, message);
      }
    }
  }

  /** Has the timer call {@link #upkeep}, at once and then every few seconds. */
  public Future<?> scheduleUpkeep(ScheduledExecutorService timer, Supplier<Wiring> settings) {
    return timer.scheduleWithFixedDelay(
        () -> tryUpkeep(settings), 0, UPKEEP.toSeconds(), TimeUnit.SECONDS);
  }

  /** Finishes replies that a crash cut off or whose parts are overdue, and forgets old ids. */
  public synchronized void upkeep(Wiring wiring) throws IOException {
    IncomingFolder folder = new IncomingFolder(wiring.layout(), wiring.time().clock());
    if (!folder.isUsed()) {
      return;
    }
    try (EventLog events = OptOutService.eventsOf(wiring)) {
      replies(wiring, events)
          .finishWaiting(wiring.settings().positiveDuration(ReplyKeys.PARTS_WAIT));
    }
    Instant now = wiring.time().now();
    if (!now.isBefore(nextForgetting)) {
      nextForgetting = now.plus(FORGETTING);
      folder.forgetSeenBefore(now.minus(REMEMBERED));
    }
  }

  /** A timer never runs a task again that has thrown. */
  private synchronized void tryUpkeep(Supplier<Wiring> settings) {
    String trouble = "";
    try {
      upkeep(settings.get());
    } catch (SettingsException toldByTheRun) {
      return;
    } catch (IOException e) {
      trouble = Disk.describe(e);
    } catch (RuntimeException e) {
      trouble = Printable.line(e.toString());
    }
    if (!trouble.isEmpty() && !trouble.equals(lastTrouble)) {
      announce.accept("replies wait to be handed over, and will be tried again: " + trouble);
    }
    lastTrouble = trouble;
  }

  private Replies replies(Wiring wiring, EventLog events) {
    Clock clock = wiring.time().clock();
    return new Replies(
        new IncomingFolder(wiring.layout(), clock),
        new Senders(wiring.numbers()),
        new KeywordActions(
            new Keywords(wiring.settings()), OptOutService.optOuts(wiring, events), announce),
        new ReplyRecorder(
            events,
            new ReplyHistory(wiring.layout().state(), clock),
            !wiring.history().isOff(),
            wiring.settings().isOn(ReplyKeys.HISTORY_REPLIES)),
        clock);
  }
}
