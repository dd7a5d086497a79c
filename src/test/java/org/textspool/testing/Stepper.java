package org.textspool.testing;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.request.BreakpointRequest;
import com.sun.jdi.request.ClassPrepareRequest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.commons.io.function.IOFunction;

/**
 * Runs a command under the JDK's debugger, a few file operations at a time. The command stands
 * still while a test looks at its files, so it cannot get past a moment unseen.
 */
final class Stepper {
  private static final String FILES = "sun.nio.fs.UnixFileSystemProvider";
  private static final List<String> OPERATIONS =
      List.of("move", "implDelete", "createLink", "newFileChannel", "newByteChannel");
  private static final int AT_A_TIME = 20;

  private Stepper() {}

  /** The launch is given the JVM's option. */
  static Cli.Child killWhen(Callable<Boolean> moment, IOFunction<String, Cli.Child> launch)
      throws Exception {
    ListeningConnector debugger =
        Bootstrap.virtualMachineManager().listeningConnectors().stream()
            .filter(each -> each.name().equals("com.sun.jdi.SocketListen"))
            .findFirst()
            .orElseThrow();
    Map<String, Connector.Argument> socket = debugger.defaultArguments();
    socket.get("localAddress").setValue("127.0.0.1");
    socket.get("port").setValue(String.valueOf(Programs.freePort()));
    socket.get("timeout").setValue("120000");
    debugger.startListening(socket);
    try {
      Cli.Child child =
          launch.apply(
              "-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:" + socket.get("port").value());
      stepUntil(moment, debugger.accept(socket));
      child.kill();
      return child;
    } finally {
      debugger.stopListening(socket);
    }
  }

  private static void stepUntil(Callable<Boolean> moment, VirtualMachine jvm) throws Exception {
    jvm.classesByName(FILES).forEach(Stepper::stopIn);
    ClassPrepareRequest loading = jvm.eventRequestManager().createClassPrepareRequest();
    loading.addClassFilter(FILES);
    loading.enable();
    while (true) {
      EventSet events = jvm.eventQueue().remove();
      for (Event event : events) {
        if (event instanceof ClassPrepareEvent loaded) {
          stopIn(loaded.referenceType());
        } else if (event instanceof BreakpointEvent) {
          if (moment.call()) {
            return;
          }
          // Its count then begins again.
          event.request().disable();
          event.request().enable();
        }
      }
      events.resume();
    }
  }

  private static void stopIn(ReferenceType files) {
    for (String operation : OPERATIONS) {
      BreakpointRequest stop =
          files
              .virtualMachine()
              .eventRequestManager()
              .createBreakpointRequest(files.methodsByName(operation).get(0).location());
      stop.addCountFilter(AT_A_TIME);
      stop.enable();
    }
  }
}
