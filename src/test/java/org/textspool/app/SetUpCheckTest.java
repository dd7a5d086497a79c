package org.textspool.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.textspool.cli.InProcessServer;
import org.textspool.testing.Programs;
import org.textspool.testing.Scene;

class SetUpCheckTest extends Scene {
  @Test
  void aGoodSetUpHasNoFindingsAndMakesNoRequest() throws Exception {
    queue.fill(1);
    assertThat(check().problems()).isEmpty();
    assertThat(gateway.requests()).isEmpty();
  }

  @Test
  void aGatewayAndHooksThatCannotBeReachedAreNamedWithoutTheirSecrets() throws Exception {
    String closed = "http://127.0.0.1:" + Programs.freePort() + "/?token=hush";
    drainer
        .set("url", closed)
        .set("hook.app.url", closed)
        .set("hook.app.secret", "whsec_" + "QUJD".repeat(8))
        .set("hook.log.command", folder + "/none");
    assertThat(check().problems())
        .noneMatch(problem -> problem.contains("hush"))
        .satisfiesExactly(
            problem -> assertThat(problem).startsWith("Gateway default cannot be reached"),
            problem -> assertThat(problem).startsWith("Hook app cannot be reached"),
            problem -> assertThat(problem).startsWith("Hook log has a command"));
  }

  @Test
  void aWrongSettingIsAFinding() throws Exception {
    drainer.set("workers", "many");
    assertThat(check().problems()).singleElement().asString().contains("workers");
  }

  @Test
  void aSecretAndAQueueThatAreOpenToAllAreNoted() throws Exception {
    Path token = Files.writeString(folder.resolve("token"), "hush");
    Programs.run("chmod", "o+rw", token, queue);
    drainer.set("token-file", token.toString());
    assertThat(check().notices())
        .anyMatch(note -> note.endsWith("chmod o-r " + token))
        .anyMatch(note -> note.contains("chmod o-w"));
  }

  @Test
  void thePublicUrlMustLeadToThisQueuesServer() throws Exception {
    drainer.set("callback-secret", "abcdefgh").set("receipts", "false").wiring().openStore();
    try (InProcessServer ours = new InProcessServer(queue.root(), null);
        InProcessServer another =
            new InProcessServer(Files.createDirectory(folder.resolve("other")), null)) {
      drainer.set("public-url", ours.url());
      assertThat(check()).isEqualTo(new QueueCheck.Result(true, List.of(), List.of()));
      drainer.set("public-url", another.url());
      assertThat(check().problems()).singleElement().asString().contains("public-url", "404");
    }
    assertThat(check().notices()).singleElement().asString().contains("no answer");
  }

  private QueueCheck.Result check() throws Exception {
    return new SetUpCheck(drainer.wiring()).after(drainer.service().check());
  }
}
