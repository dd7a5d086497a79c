package org.textspool.pacing;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import org.textspool.message.SendResult;

/** The rules by which a simulated gateway refuses requests. Each keeps its own count. */
interface SimulatedGateway {
  SendResult OK = new SendResult.Accepted(null, null);
  SendResult STRAY = new SendResult.Throttled("stray", null);
  SimulatedGateway UNLIMITED = (seconds, inFlight) -> OK;

  SendResult answer(double seconds, int inFlight);

  /** A refusal whose Retry-After is rounded up to whole seconds; none for zero. */
  static SendResult refusal(double retryAfter) {
    return new SendResult.Throttled(
        "over the limit", retryAfter > 0 ? Duration.ofSeconds((long) Math.ceil(retryAfter)) : null);
  }

  static SimulatedGateway sliding(DoubleUnaryOperator count, double window, boolean saysHowLong) {
    Deque<Double> taken = new ArrayDeque<>();
    return (seconds, inFlight) -> {
      while (!taken.isEmpty() && taken.getFirst() <= seconds - window) {
        taken.removeFirst();
      }
      if (taken.size() >= count.applyAsDouble(seconds)) {
        return refusal(saysHowLong ? taken.getFirst() + window - seconds : 0);
      }
      taken.addLast(seconds);
      return OK;
    };
  }

  static SimulatedGateway fixed(int count, double window, double phase, boolean saysHowLong) {
    return new SimulatedGateway() {
      private double ends = -1;
      private int taken;

      @Override
      public SendResult answer(double seconds, int inFlight) {
        if (seconds >= ends) {
          ends = (Math.floor(seconds / window - phase) + phase + 1) * window;
          taken = 0;
        }
        return taken++ < count ? OK : refusal(saysHowLong ? ends - seconds : 0);
      }
    };
  }

  static SimulatedGateway bucket(int perSecond, int burst, boolean saysHowLong) {
    return new SimulatedGateway() {
      private double tokens = burst;
      private double filled;

      @Override
      public SendResult answer(double seconds, int inFlight) {
        tokens = Math.min(burst, tokens + (seconds - filled) * perSecond);
        filled = seconds;
        if (tokens < 1) {
          return refusal(saysHowLong ? 1 : 0);
        }
        tokens--;
        return OK;
      }
    };
  }

  static SimulatedGateway capacity(int places, boolean saysHowLong) {
    return (seconds, inFlight) -> inFlight < places ? OK : refusal(saysHowLong ? 1 : 0);
  }

  /** Also refuses one request in a hundred, whatever the pace. */
  default SimulatedGateway withStrays(Random random) {
    return (seconds, inFlight) -> random.nextInt(100) == 0 ? STRAY : answer(seconds, inFlight);
  }
}
