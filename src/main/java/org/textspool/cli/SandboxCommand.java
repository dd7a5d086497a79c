package org.textspool.cli;

import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.textspool.pacing.Rate;
import org.textspool.sandbox.Behaviour;
import org.textspool.sandbox.Sandbox;
import org.textspool.settings.SettingsException;
import org.textspool.util.Durations;

/** {@code sandbox}. */
final class SandboxCommand implements Command {
  @Override
  public Usage usage() {
    return new Usage("sandbox", "Run a practice gateway on loopback, which sends nothing.")
        .option("port", "N", "Default: 8089; 0 takes a free one.")
        .option("latency", "TIME", "Before each reply. Default: 100ms.")
        .option("rate", "200/s", "Answer 429 to requests over this rate.")
        .option("capacity", "N", "Answer 503 to requests over this many at once.")
        .option("fail-share", "0.1", "Answer 500 to this share of requests.")
        .option("drop-share", "0.1", "Take this share of requests, and cut the connection.")
        .option("seed", "N", "Makes those shares repeatable.")
        .flag("quiet", "No line for each request.")
        .flag("json", "Print the URL as a JSON object, and nothing else.")
        .footer(
            "%s always gets 400, and %s always 408. GET /stats gives the counts."
                .formatted(Behaviour.UNKNOWN_NUMBER, Behaviour.TROUBLED_NUMBER));
  }

  @Override
  public int run(Invocation call) throws IOException {
    Behaviour behaviour =
        new Behaviour(
            call.option("latency", Durations::parse).orElse(Duration.ofMillis(100)),
            call.option("rate", Rate::parse).orElse(null),
            call.option("capacity", Integer::parseUnsignedInt).orElse(0),
            call.option("fail-share", SandboxCommand::share).orElse(0.0),
            call.option("drop-share", SandboxCommand::share).orElse(0.0),
            call.option("seed", Long::parseLong).map(Random::new).orElseGet(Random::new));
    int port =
        call.option("port", typed -> new InetSocketAddress(Integer.parseInt(typed)).getPort())
            .orElse(8089);
    Console console = call.console();
    try (Sandbox sandbox =
        new Sandbox(
            port, behaviour, call.has("quiet") || call.has("json") ? line -> {} : console::say)) {
      CompletableFuture<Boolean> signal = Signals.handle();
      call.answer(
          json -> json.write("url", sandbox.url()),
          () -> console.say("The sandbox gateway is at " + sandbox.url() + " until Ctrl-C."));
      signal.join();
      return Exit.OK;
    } catch (BindException e) {
      throw new SettingsException("port " + port + " cannot be used: choose another with --port");
    }
  }

  private static double share(String typed) {
    double share = Double.parseDouble(typed);
    if (share >= 0 && share <= 1) {
      return share;
    }
    throw new IllegalArgumentException("give a share from 0 to 1");
  }
}
