package org.textspool.cli;

import java.io.IOException;
import java.net.BindException;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.textspool.pacing.Rate;
import org.textspool.sandbox.Behaviour;
import org.textspool.sandbox.Sandbox;
import org.textspool.settings.SettingsException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "Run a practice gateway on loopback, which sends nothing.",
    footer = {
      "",
      Behaviour.UNKNOWN_NUMBER
          + " always gets 400, and "
          + Behaviour.TROUBLED_NUMBER
          + " always 408. The receipt for "
          + Behaviour.SWITCHED_OFF_NUMBER
          + " says undelivered. GET /stats gives the counts, and the page at / plays a recipient."
    })
final class SandboxCommand extends Subcommand {
  @Option(
      names = "--port",
      paramLabel = "N",
      converter = Converters.Port.class,
      description = "Default: 8089; 0 takes a free one.")
  int port = 8089;

  @Option(
      names = "--latency",
      paramLabel = "TIME",
      description = "Before each reply. Default: 100ms.")
  Duration latency = Duration.ofMillis(100);

  @Option(
      names = "--rate",
      paramLabel = "200/s",
      description = "Answer 429 to requests over this rate.")
  @Nullable Rate rate;

  @Option(
      names = "--capacity",
      paramLabel = "N",
      converter = Converters.Count.class,
      description = "Answer 503 to requests over this many at once.")
  int capacity;

  @Option(
      names = "--fail-share",
      paramLabel = "0.1",
      converter = Converters.Share.class,
      description = "Answer 500 to this share of requests.")
  double failShare;

  @Option(
      names = "--drop-share",
      paramLabel = "0.1",
      converter = Converters.Share.class,
      description = "Take this share of requests, and cut the connection.")
  double dropShare;

  @Option(names = "--seed", paramLabel = "N", description = "Makes those shares repeatable.")
  Random random = new Random();

  @Option(names = "--quiet", description = "No line for each request.")
  boolean quiet;

  @Option(names = "--json", description = "Print the URL as a JSON object, and nothing else.")
  boolean json;

  @Override
  int run(Invocation invocation) throws IOException {
    Behaviour behaviour = new Behaviour(latency, rate, capacity, failShare, dropShare, random);
    Console console = invocation.console();
    try (Sandbox sandbox =
        new Sandbox(port, behaviour, quiet || json ? line -> {} : console::say)) {
      CompletableFuture<Boolean> signal = Signals.handle();
      invocation.say(
          Map.of("url", sandbox.url()),
          "The sandbox gateway is at " + sandbox.url() + " until Ctrl-C.");
      signal.join();
      return Exit.OK;
    } catch (BindException e) {
      throw new SettingsException("port " + port + " cannot be used: choose another with --port");
    }
  }
}
