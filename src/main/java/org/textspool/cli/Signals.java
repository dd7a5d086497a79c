package org.textspool.cli;

import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;

/** Lets Ctrl-C and SIGTERM end a command in good order, and with the command's own exit code. */
final class Signals {
  private static final CompletableFuture<Integer> CODE = new CompletableFuture<>();
  private static final CompletableFuture<Boolean> RECEIVED = new CompletableFuture<>();
  private static volatile boolean handled;

  private Signals() {}

  static void exit(IntSupplier command) {
    Runtime.getRuntime().addShutdownHook(new Thread(Signals::awaitCommand, "textspool-signal"));
    try {
      CODE.complete(command.getAsInt());
    } finally {
      CODE.complete(Exit.FAILED);
    }
    System.exit(CODE.join());
  }

  /** From now on a signal waits for the command. The result completes when one comes. */
  static CompletableFuture<Boolean> handle() {
    handled = true;
    return RECEIVED;
  }

  /** SIGHUP then no longer ends the process. The JDK has no other way to hear it. */
  static void onHangUp(Runnable action) {
    sun.misc.Signal.handle(new sun.misc.Signal("HUP"), signal -> action.run());
  }

  private static void awaitCommand() {
    if (handled && !CODE.isDone()) {
      RECEIVED.complete(true);
      Runtime.getRuntime().halt(CODE.join());
    }
  }
}
