package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;
import org.textspool.util.Disk;

/** The Debian package, installed where only the test sees it. No systemd runs there. */
@Tag("slow")
class PackageTest extends Scene {
  private Path deb;

  @BeforeEach
  void findPackage() throws IOException {
    deb =
        Disk.list(Path.of("target")).stream()
            .filter(file -> file.toString().endsWith(".deb"))
            .findFirst()
            .orElseThrow()
            .toAbsolutePath();
  }

  @Test
  void itIsInstalledUsedUpgradedAndPurgedWithoutALoss() throws Exception {
    assumeTrue(
        Programs.isRoot()
            && new ProcessBuilder("unshare", "--mount", "true").start().waitFor() == 0,
        "needs to mount");
    assumeTrue(
        Files.notExists(Path.of("/etc/textspool"))
            && Files.notExists(Path.of("/var/spool/textspool")),
        "would use a real queue");
    Path script = Path.of(getClass().getResource("package-life.sh").toURI());
    String output = Programs.run("unshare", "--mount", "sh", script, deb, folder, gateway.url());
    assumeTrue(!output.equals("no overlays\n"), "needs overlay mounts");
    assertThat(gateway.texts()).containsExactly("by root", "by a member");
  }

  @Test
  void lintianFindsNothing() throws Exception {
    Programs.run(Programs.require("lintian"), "--allow-root", "--fail-on", "error,warning", deb);
  }
}
