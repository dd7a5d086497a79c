package org.textspool.hooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.textspool.events.HookStatus;
import org.textspool.testing.Scene;
import org.textspool.util.JsonText;

class ProgramTest extends Scene {
  @BeforeEach
  void queueOne() throws IOException {
    queue.add("a", ANN, "ref", "$(order) 1");
    drainer.set("hook-wait", "1m");
  }

  @Test
  void itGetsTheEventOnStandardInputWithNoShellBetween() throws Exception {
    Path log = folder.resolve("a $HOME; file");
    drainer.set("hook.log.command", "tee -a \"" + log + "\"").run();
    JsonObject event = JsonText.read(log).orElseThrow();
    assertThat(event.getString("type")).isEqualTo("message.sent");
    assertThat(event.getJsonObject("data").getString("ref")).isEqualTo("$(order) 1");
  }

  @ParameterizedTest
  @CsvSource({
    "false,1,0,exited with 1",
    "sh -c \"exit 65\",0,1,exited with 65",
    "/no/such/program,1,0,cannot be started"
  })
  void aFailureIsKeptOrSetAsideAsTheExitCodeSays(
      String command, long backlog, long setAside, String error) throws Exception {
    drainer.set("hook.log.command", command).run();
    HookStatus status = drainer.service().monitor().status().hooks().get(0);
    assertThat(List.of(status.backlog(), status.setAside())).containsExactly(backlog, setAside);
    assertThat(status.lastError()).contains(error);
  }

  @Test
  void atTheTimeLimitItIsKilledWithItsChildren() throws Exception {
    Path pids = folder.resolve("pids");
    drainer
        .set("hook.log.command", "sh -c 'sleep 600 & echo $! >> " + pids + "; wait'")
        .set("hook.log.timeout", "3s")
        .run();
    assertThat(drainer.service().monitor().status().hooks().get(0).lastError())
        .isEqualTo("no answer within 3s");
    for (String pid : Files.readAllLines(pids)) {
      await()
          .until(
              () ->
                  ProcessHandle.of(Long.parseLong(pid))
                      .flatMap(child -> child.info().command())
                      .isEmpty());
    }
  }
}
