package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.Test;
import org.textspool.testing.Cli;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;

class UserAsRootTest extends Scene {
  @Test
  void rootIsToldTheCommandToUseAndLeavesNothingInAnotherUsersNewQueue() throws Exception {
    assumeTrue(Programs.isRoot());
    Programs.run("chown", "nobody", queue);
    assertThat(addUser().expect(1).err()).contains("sudo -u nobody textspool");
    Programs.run("chown", "root:nogroup", queue);
    Programs.run("chmod", "2770", queue);
    assertThat(addUser().expect(1).err()).contains("sudo -u USER");
    assertThat(queue.root()).isEmptyDirectory();
  }

  private Cli.Result addUser() throws Exception {
    return cli.run("user", "add", "shop", "--role", "sender", "--queue", queue);
  }
}
