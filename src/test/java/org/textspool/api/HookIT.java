package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.json.JsonObject;
import org.jboss.arquillian.container.test.api.Deployer;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.test.api.ArquillianResource;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;

class HookIT extends ServerScene {
  @AutoClose private final FakeGateway shop = new FakeGateway();
  @ArquillianResource private Deployer deployer;

  @Deployment(name = "war", testable = false, managed = false)
  static WebArchive war() {
    return packagedWar();
  }

  @Test
  void aHookGoesOnBetweenExecutions() throws Exception {
    configure("hook.shop.url=" + shop.url(), "hook.shop.secret=whsec_" + "A".repeat(32));
    shop.answer(request -> Response.of(503, "later"));
    queue.fill(3);
    deployer.deploy("war");
    try {
      drain("");
      JsonObject status = get("status").getJsonArray("hooks").getJsonObject(0);
      assertThat(status.getInt("backlog")).isEqualTo(3);
      shop.answer(request -> Response.OK);
      await().until(() -> shop.acceptedCount() == 3);
    } finally {
      deployer.undeploy("war");
    }
  }
}
