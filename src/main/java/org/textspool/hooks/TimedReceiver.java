package org.textspool.hooks;

import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.time.Clock;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.textspool.util.Durations;
import org.textspool.util.Threads;

/**
 * Makes each delivery on a second thread, so that the first can keep the time limit and the lease.
 */
final class TimedReceiver implements Closeable {
  private static final long SLICE_MILLIS = 50;

  private final HookSettings settings;
  private final Clock clock;
  private final ExecutorService thread;
  private @Nullable Receiver receiver;

  TimedReceiver(HookSettings settings, Clock clock) {
    this.settings = settings;
    this.clock = clock;
    this.thread =
        Executors.newSingleThreadExecutor(Threads.named("hook-" + settings.name() + "-call"));
  }

  /** Empty if the permission, which is asked again and again, ended first. */
  Optional<HookResponse> deliver(HookEvent event, IOSupplier<Boolean> permission)
      throws IOException, InterruptedException {
    if (!permission.get()) {
      return Optional.empty();
    }
    Receiver target = receiver == null ? settings.newReceiver(clock) : receiver;
    receiver = target;
    long began = System.nanoTime();
    Future<HookResponse> call = thread.submit(() -> target.deliver(event));
    try {
      while (true) {
        try {
          return Optional.of(call.get(SLICE_MILLIS, TimeUnit.MILLISECONDS));
        } catch (TimeoutException e) {
          if (!permission.get()) {
            return Optional.empty();
          }
          if (System.nanoTime() - began > settings.timeout().toNanos()) {
            return Optional.of(
                HookResponse.of(
                    HookResponse.Kind.FAILED,
                    "no answer within " + Durations.format(settings.timeout())));
          }
        } catch (ExecutionException e) {
          // Only the class, since a message might quote the URL.
          return Optional.of(
              HookResponse.of(
                  HookResponse.Kind.FAILED,
                  "the call broke off with "
                      + requireNonNullElse(e.getCause(), e).getClass().getSimpleName()));
        }
      }
    } finally {
      if (call.cancel(true)) {
        target.abort();
      }
    }
  }

  @Override
  public void close() throws IOException {
    thread.shutdownNow();
    if (receiver != null) {
      receiver.close();
    }
    try {
      // Only the look-up of a host's name cannot be cut short.
      boolean unused = thread.awaitTermination(2, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
