package org.textspool.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** Outside programs that tests need: a missing one skips the test, except in CI. */
public final class Programs {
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
}
