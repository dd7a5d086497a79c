package org.textspool.cli;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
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

  /**
   * SIGHUP then no longer ends the process. The JDK's only way to hear it is {@code
   * sun.misc.Signal}, reached by reflection because the compiler's warning about it cannot be
   * turned off.
   */
  static void onHangUp(Runnable action) {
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
              signal.getConstructor(String.class).newInstance("HUP"),
              Proxy.newProxyInstance(null, new Class<?>[] {handler}, run));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this JVM cannot handle SIGHUP", e);
    }
  }

  private static void awaitCommand() {
    if (handled && !CODE.isDone()) {
      RECEIVED.complete(true);
      Runtime.getRuntime().halt(CODE.join());
    }
  }
}
