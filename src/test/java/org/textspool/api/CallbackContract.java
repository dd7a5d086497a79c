package org.textspool.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.textspool.api.ApiClient.assertProblem;

import org.junit.jupiter.api.Test;

/** The routes that gateways call, on every host. */
interface CallbackContract extends Host {
  @Test
  default void aCallbackNeedsItsSecretAndNoLogin() throws Exception {
    String route = "/callbacks/default/incoming?body=%D8%3D%DE%00&token=";
    assertProblem(api().call(null, route, null), 404);
    set("url", gateway().url());
    set("callback-secret", "test-token");
    assertProblem(api().call("operator", route + "wrong", null), 403);
    assertThat(assertProblem(api().call(null, route + "test-token", "{}"), 400))
        .contains("incoming-from-at");
  }
}
