package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.json.JsonObject;
import java.nio.file.Path;
import java.util.List;
import org.jboss.arquillian.container.test.api.Deployer;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.test.api.ArquillianResource;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.textspool.group.Membership;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Programs;

class UndeployIT extends ServerScene {
  @ArquillianResource private Deployer deployer;

  @Deployment(name = "war", testable = false, managed = false)
  static WebArchive war() {
    return packagedWar();
  }

  @Test
  void undeployingFinishesWhatIsInFlightAndLeavesNoThreadOrLock() throws Exception {
    List<String> texts = queue.fill(100);
    gateway.answer(request -> Response.okAfter(1500));
    deployer.deploy("war");
    JsonObject running = post("executions", "");
    await().until(() -> gateway.requests().size() >= 4);
    long server =
        Membership.owners(drainer.wiring().readStore(), drainer.wiring().layout()).get(0).pid();
    assertThat(threadsOf(server)).contains("\"textspool-");
    deployer.undeploy("war");
    await()
        .until(
            () ->
                Membership.owners(drainer.wiring().readStore(), drainer.wiring().layout())
                    .isEmpty());
    await()
        .untilAsserted(
            () -> assertThat(threadsOf(server)).doesNotContain("\"textspool-", "org.textspool"));

    gateway.answer(request -> Response.OK);
    deployer.deploy("war");
    try {
      assertThat(get(route(running)).getString("status")).isEqualTo("STOPPED");
      assertThat(ended(post(route(running) + "/restart", "")).getInt("inDoubt")).isZero();
      assertThat(gateway.texts()).containsExactlyInAnyOrderElementsOf(texts);
    } finally {
      deployer.undeploy("war");
    }
  }

  private static String threadsOf(long pid) throws Exception {
    return Programs.run(Path.of(System.getProperty("java.home"), "bin/jcmd"), pid, "Thread.print");
  }
}
