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
    Runtime.getRuntime().addShutdownHook(new Thread(Signals::wind, "textspool-signal"));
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

  private static void wind() {
    if (handled && !CODE.isDone()) {
      RECEIVED.complete(true);
      Runtime.getRuntime().halt(CODE.join());
    }
  }
}
