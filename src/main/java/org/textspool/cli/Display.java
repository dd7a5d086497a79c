package org.textspool.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;
import org.textspool.job.Execution;
import org.textspool.job.Mode;
import org.textspool.job.Observer;
import org.textspool.job.Outcome;
import org.textspool.message.FileName;
import org.textspool.spool.Place;
import org.textspool.spool.QueueFolder;
import org.textspool.spool.QueueLayout;
import org.textspool.util.Printable;
import org.textspool.util.Times;

/** Shows a run as it goes: line by line, as a progress bar, or only its news. */
final class Display implements Observer, AutoCloseable {
  private static final int SMALL_QUEUE = 100;

  private final Console console;
  private final @Nullable PrintStream lines;
  private final @Nullable ProgressBar bar;
  private final boolean eachExecution;

  /** Set for a watcher, whose lines end up in a log. */
  private final @Nullable Times times;

  private Display(
      Console console,
      @Nullable PrintStream lines,
      @Nullable ProgressBar bar,
      boolean eachExecution,
      @Nullable Times times) {
    this.times = times;
    this.console = console;
    this.lines = lines;
    this.bar = bar;
    this.eachExecution = eachExecution;
  }

  static Display open(Invocation invocation, QueueLayout layout, Mode mode) throws IOException {
    Console console = invocation.console();
    boolean json = invocation.has("json");
    if (json || invocation.has("verbose") || mode == Mode.WATCH) {
      PrintStream lines = json ? console.err() : console.out();
      return new Display(
          console,
          invocation.has("verbose") ? lines : null,
          null,
          mode == Mode.WATCH && !json,
          mode == Mode.WATCH ? invocation.times() : null);
    }
    long size = count(layout, console.interactive() ? Long.MAX_VALUE : SMALL_QUEUE + 1);
    if (size <= SMALL_QUEUE) {
      return new Display(console, console.out(), null, false, null);
    }
    return new Display(
        console, null, console.interactive() ? bar(console, size) : null, false, null);
  }

  @Override
  public void started(int worker, int sequence, String addressee) {
    line(worker, sequence, addressee, "sending");
  }

  @Override
  public void ended(int worker, int sequence, String addressee, Outcome outcome, String reason) {
    String result = outcome == Outcome.AGAIN ? "not yet" : outcome.label();
    line(worker, sequence, addressee, reason.isEmpty() ? result : result + ": " + reason);
    if (bar != null && outcome != Outcome.AGAIN) {
      bar.step();
    }
  }

  @Override
  public void announce(String news) {
    if (bar != null) {
      console.err().println();
    }
    console.warn(stamped(news));
  }

  void executionEnded(Execution execution) {
    if (eachExecution) {
      console.say(stamped(Summary.headline(execution)));
      Optional.ofNullable(execution.report().problem()).ifPresent(this::announce);
    }
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
    }
  }

  private void line(int worker, int sequence, String addressee, String words) {
    if (lines != null) {
      lines.println(
          Printable.line(
              stamped("%-7s %-15s %s".formatted(worker + "." + sequence, addressee, words))));
    }
  }

  private String stamped(String line) {
    return times == null ? line : times.of(Instant.now()) + " " + line;
  }

  private static long count(QueueLayout layout, long most) throws IOException {
    Set<String> folders = Set.of(Place.FAILED.label(), Place.HELD.label());
    try (Stream<FileName> names = new QueueFolder(layout.root()).names()) {
      return names.filter(name -> !folders.contains(name.escaped())).limit(most).count();
    }
  }

  private static ProgressBar bar(Console console, long size) {
    return new ProgressBarBuilder()
        .setInitialMax(size)
        .setStyle(ProgressBarStyle.ASCII)
        .setUpdateIntervalMillis(250)
        .setUnit(" msg", 1)
        .showSpeed()
        .continuousUpdate()
        .setConsumer(new ConsoleProgressBarConsumer(console.err(), 78))
        .build();
  }
}
