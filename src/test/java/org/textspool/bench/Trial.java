package org.textspool.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Programs;
import org.textspool.testing.TestQueue;

/** One sender on a new queue, measured at the gateway from the first request to the last reply. */
final class Trial {
  private Trial() {}

  interface Sender {
    void drain(TestQueue queue, String url) throws Exception;
  }

  record Result(double seconds, long unsent, long refused, long duplicates, long[] requestTimes) {
    String describe(double idealSeconds) {
      String ofIdeal =
          idealSeconds > 0 && unsent == 0
              ? ", %.2f of ideal".formatted(idealSeconds / seconds)
              : "";
      return "%6.1f s, %d unsent, %d refused, %d twice%s"
          .formatted(seconds, unsent, refused, duplicates, ofIdeal);
    }
  }

  static Sender textspool(int nodes, int workers, String... flags) {
    return (queue, url) -> {
      try (Cli cli = new Cli()) {
        List<Cli.Child> children = new ArrayList<>();
        for (int i = 0; i < nodes; i++) {
          children.add(
              cli.start(
                  "run", "--queue", queue, "--url", url, "--workers", workers, List.of(flags)));
        }
        for (Cli.Child child : children) {
          child.finish(Duration.ofHours(1)).expect(0);
        }
      }
    };
  }

  static Result of(int messages, FakeGateway.Script script, Sender sender) throws Exception {
    Path folder = Files.createTempDirectory("textspool-bench");
    AtomicIntegerArray arrivals = new AtomicIntegerArray(messages);
    Queue<Long> times = new ConcurrentLinkedQueue<>();
    AtomicLong lastReply = new AtomicLong();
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
      sender.drain(queue, gateway.url());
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
        sorted);
  }
}
