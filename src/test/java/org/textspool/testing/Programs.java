package org.textspool.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;

/** Outside programs that tests need: a missing one skips the test, except in CI. */
public final class Programs {
  private static final int BLOCK = 500;

  /** Holds the first port of this JVM's block. */
  private static ServerSocket block;

  private static int portsTried;

  private Programs() {}

  /** Takes an absolute path, or a name to look for on the PATH and in the system's folders. */
  public static Path require(String nameOrPath) {
    String folders = System.getenv().getOrDefault("PATH", "") + ":/usr/sbin:/sbin";
    Optional<Path> found =
        Arrays.stream(folders.split(":"))
            .map(folder -> Path.of(folder).resolve(nameOrPath))
            .filter(Files::isRegularFile)
            .findFirst();
    if (found.isEmpty() && "true".equals(System.getenv("CI"))) {
      throw new AssertionError(nameOrPath + " is not installed, and CI must not skip its tests");
    }
    assumeTrue(found.isPresent(), nameOrPath + " is not installed");
    return found.orElseThrow();
  }

  /** Returns what it printed, and fails unless it exits with 0. */
  public static String run(Object... command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(Arrays.stream(command).map(Object::toString).toList())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(Arrays.toString(command) + ": " + output).isZero();
    return output;
  }

  public static boolean isRoot() {
    return System.getProperty("user.name").equals("root");
  }

  /**
   * A port that stays free until it is used. The kernel hands out none of these, and each JVM of
   * the tests has a block of its own.
   */
  public static synchronized int freePort() throws IOException {
    if (block == null) {
      block = firstFree(IntStream.range(0, 16).map(i -> 20_000 + i * BLOCK));
    }
    try (ServerSocket free =
        firstFree(
            IntStream.generate(() -> block.getLocalPort() + 1 + portsTried++ % (BLOCK - 1))
                .limit(BLOCK))) {
      return free.getLocalPort();
    }
  }

  private static ServerSocket firstFree(IntStream ports) throws IOException {
    BindException taken = null;
    for (PrimitiveIterator.OfInt each = ports.iterator(); each.hasNext(); ) {
      try {
        return new ServerSocket(each.nextInt(), 1, InetAddress.getLoopbackAddress());
      } catch (BindException e) {
        taken = e;
      }
    }
    throw new IOException("no port is free", taken);
  }

  public static void awaitPort(int port) {
    await()
        .ignoreExceptions()
        .untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
  }
}
