package org.textspool.cli;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.textspool.app.Stores;

/** Lets Ctrl-C and SIGTERM end a command in good order, and with the command's own exit code. */
final class Signals {
  private static final CompletableFuture<Integer> CODE = new CompletableFuture<>();
  private static final CompletableFuture<Boolean> RECEIVED = new CompletableFuture<>();
  private static volatile boolean handled;
  private static volatile boolean ownProcess;

  private Signals() {}

  static void exit(IntSupplier command) {
    ownProcess = true;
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

  /** SIGHUP then no longer ends the process. */
  static void onHangUp(Runnable action) {
    on("HUP", action);
  }

  /** A process that Ctrl-Z stopped in the middle of a write would keep the sender from its own. */
  static void stopOnlyBetweenWrites(Stores stores) {
    if (ownProcess) {
      on("TSTP", () -> stores.betweenWrites(Signals::stopUntilContinued));
    }
  }

  /** The JDK cannot send this signal. */
  private static void stopUntilContinued() {
    try {
      new ProcessBuilder("/bin/sh", "-c", "kill -STOP " + ProcessHandle.current().pid())
          .start()
          .waitFor();
    } catch (IOException e) {
      Logger.getLogger("textspool").log(Level.WARNING, "The command cannot be stopped", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * The JDK's only way to hear a signal is {@code sun.misc.Signal}, reached by reflection because
   * the compiler's warning about it cannot be turned off.
   */
  private static void on(String name, Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      InvocationHandler run =
          (proxy, method, arguments) -> {
            action.run();
            return null;
          };
      signal
          .getMethod("handle", signal, handler)
          .invoke(
              null,
              signal.getConstructor(String.class).newInstance(name),
              Proxy.newProxyInstance(null, new Class<?>[] {handler}, run));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this JVM cannot handle SIG" + name, e);
    }
  }

  private static void awaitCommand() {
    if (handled && !CODE.isDone()) {
      RECEIVED.complete(true);
      Runtime.getRuntime().halt(CODE.join());
    }
  }
}
