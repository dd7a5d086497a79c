package org.textspool.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Programs;
import org.textspool.testing.TestQueue;

/** One sender on a new queue, measured at the gateway from the first request to the last reply. */
final class Trial {
  private Trial() {}

  interface Sender {
    Release.Usage drain(TestQueue queue, String url) throws Exception;
  }

  record Result(double seconds, long unsent, long refused, long duplicates, Release.Usage usage) {
    String describe(double idealSeconds) {
      String process =
          usage.equals(Release.Usage.UNKNOWN)
              ? ""
              : "; process %.2f s, CPU %.2f s, %d MiB"
                  .formatted(usage.seconds(), usage.cpuSeconds(), usage.peakMib());
      String ofIdeal =
          idealSeconds > 0 && unsent == 0
              ? ", %.2f of ideal".formatted(idealSeconds / seconds)
              : "";
      return "%6.1f s, %d unsent, %d refused, %d twice%s%s"
          .formatted(seconds, unsent, refused, duplicates, ofIdeal, process);
    }
  }

  static Result of(int messages, FakeGateway.Script script, Sender sender) throws Exception {
    Path folder = Files.createTempDirectory("textspool-bench");
    AtomicIntegerArray arrivals = new AtomicIntegerArray(messages);
    Queue<Long> times = new ConcurrentLinkedQueue<>();
    AtomicLong lastReply = new AtomicLong();
    Release.Usage usage;
    try (FakeGateway gateway = new FakeGateway()) {
      TestQueue queue = TestQueue.in(folder);
      queue.fill(messages);
      Programs.run("sync");
      gateway.keepNoLog();
      gateway.answer(
          request -> {
            times.add(request.nanos());
            FakeGateway.Response response = script.answer(request);
            arrivals.addAndGet(
                Integer.parseInt(request.text().substring(1)) - 1,
                response.status() == 200 ? 1 : 0);
            lastReply.set(System.nanoTime());
            return response;
          });
      usage = sender.drain(queue, gateway.url());
    } finally {
      PathUtils.deleteDirectory(folder);
    }
    long[] sorted = times.stream().mapToLong(Long::longValue).sorted().toArray();
    long taken = IntStream.range(0, messages).map(arrivals::get).sum();
    long unsent = IntStream.range(0, messages).filter(i -> arrivals.get(i) == 0).count();
    return new Result(
        (lastReply.get() - sorted[0]) / 1e9,
        unsent,
        sorted.length - taken,
        taken + unsent - messages,
        usage);
  }
}
