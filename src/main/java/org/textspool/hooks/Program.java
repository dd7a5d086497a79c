package org.textspool.hooks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs a program for each event, with the event on its standard input and no shell between. */
final class Program implements Receiver {
  /** As in sysexits.h, by which mail servers read their delivery programs. */
  private static final int EX_DATAERR = 65;

  private static final int EX_TEMPFAIL = 75;

  private static final Pattern WORD = Pattern.compile("\\s*((?:\"[^\"]*\"|'[^']*'|[^\\s\"'])++)");
  private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");

  private final List<String> command;
  private volatile @Nullable Process running;

  Program(List<String> command) {
    this.command = command;
  }

  /** Splits at blanks outside quotes. No other character has a meaning. */
  static List<String> words(String typed) {
    List<String> words = new ArrayList<>();
    Matcher word = WORD.matcher(typed);
    int at = 0;
    do {
      if (!word.region(at, typed.length()).lookingAt()) {
        throw new IllegalArgumentException(
            "give a program and its arguments, and close every quote");
      }
      words.add(QUOTED.matcher(word.group(1)).replaceAll("$1$2"));
      at = word.end();
    } while (at < typed.length());
    return List.copyOf(words);
  }

  @Override
  public HookResponse deliver(HookEvent event) throws InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    // These may hold the gateways' credentials.
    builder.environment().keySet().removeIf(name -> name.startsWith("TEXTSPOOL_"));
    builder.environment().put("WEBHOOK_ID", event.id());
    Process process;
    try {
      process = builder.start();
    } catch (IOException e) {
      return HookResponse.of(
          HookResponse.Kind.UNAVAILABLE,
          "its program cannot be started: check the path, and that user "
              + System.getProperty("user.name")
              + " may run it");
    }
    running = process;
    try (OutputStream input = process.getOutputStream()) {
      input.write((event.body() + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      // A program need not read its input. Its exit code decides.
    }
    int exit = process.waitFor();
    HookResponse.Kind kind =
        switch (exit) {
          case 0 -> HookResponse.Kind.TAKEN;
          case EX_DATAERR -> HookResponse.Kind.NEVER;
          case EX_TEMPFAIL -> HookResponse.Kind.UNAVAILABLE;
          default -> HookResponse.Kind.FAILED;
        };
    return HookResponse.of(kind, "its program exited with " + exit);
  }

  @Override
  public void abort() {
    Process process = running;
    if (process != null && process.isAlive()) {
      List<ProcessHandle> children = process.descendants().toList();
      // By its handle, since Process would first wait for a write to its input that may be stuck.
      process.toHandle().destroyForcibly();
      children.forEach(ProcessHandle::destroyForcibly);
    }
  }

  @Override
  public void close() {
    abort();
  }
}
