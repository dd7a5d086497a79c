package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.testing.TestQueue.ANN;

import org.jboss.arquillian.container.test.api.Deployer;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.test.api.ArquillianResource;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;

class SearchIT extends ServerScene {
  @ArquillianResource private Deployer deployer;

  @Deployment(name = "war", testable = false, managed = false)
  static WebArchive war() {
    return packagedWar();
  }

  @Test
  void aLargeQueueIsSearchedAlsoAfterARedeployment() throws Exception {
    queue.add("went", ANN, "ref", "order-1");
    drainer.run();
    queue.fill(2100);
    for (int deployment = 0; deployment < 2; deployment++) {
      deployer.deploy("war");
      try {
        assertThat(get("find?q=order").getJsonArray("messages").getJsonObject(0).getString("state"))
            .isEqualTo("sent");
        assertThat(get("messages?offset=2000&limit=50").getInt("next")).isEqualTo(2050);
        assertThat(get("reasons?state=failed").getJsonArray("reasons")).isEmpty();
        assertThat(get("report?since=1d").getInt("segments")).isOne();
        assertThat(call("reader", "report?since=1d&by=country&format=csv", null).body())
            .contains("\r\nUS,1,1,");
        assertThat(call("reader", "report?mnth=2026-12", null).statusCode()).isEqualTo(400);
      } finally {
        deployer.undeploy("war");
      }
    }
  }
}
