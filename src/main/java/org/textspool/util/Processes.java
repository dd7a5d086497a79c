package org.textspool.util;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** What this machine can tell of the processes that use a queue. */
public final class Processes {
  private Processes() {}

  /** From the kernel where it tells, since asking the resolver can take seconds. */
  public static String thisHost() {
    try {
      Path known = Path.of("/proc/sys/kernel/hostname");
      return Files.exists(known)
          ? Files.readAllLines(known).get(0)
          : InetAddress.getLocalHost().getHostName();
    } catch (IOException e) {
      return "localhost";
    }
  }

  /** False for a process on another host, of which nothing is known. */
  public static boolean hasEnded(String host, long pid) {
    return host.equals(thisHost()) && ProcessHandle.of(pid).isEmpty();
  }
}
