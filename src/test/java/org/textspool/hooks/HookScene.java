package org.textspool.hooks;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.textspool.app.UseCases;
import org.textspool.events.HookStatus;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.Scene;

/** A queue with the hook "shop", whose receiver a test scripts as it does a gateway. */
abstract class HookScene extends Scene {
  static final String SECRET = "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=";

  @AutoClose final FakeGateway shop = new FakeGateway();

  @BeforeEach
  void addHook() {
    drainer
        .set("hook.shop.url", shop.url() + "/private-path")
        .set("hook.shop.secret", SECRET)
        .set("hook-wait", "1m");
  }

  /** Each request as its type and the file's or gateway's name. */
  List<String> heard() {
    return shop.requests().stream().map(HookScene::summary).toList();
  }

  static String summary(FakeGateway.Seen request) {
    JsonObject data = request.json().getJsonObject("data");
    return request.json().getString("type")
        + " "
        + data.getString("file", data.getString("gateway", "")).replace(".json", "");
  }

  HookStatus status() throws IOException {
    return new UseCases(drainer.wiring()).hooks().list().hooks().get(0);
  }

  Cli.Result hook(String verb, String... name) throws IOException, InterruptedException {
    return cli.run("hook", verb, List.of(name), "--queue", queue, "--json");
  }

  void refuse(String text) {
    gateway.answer(
        request ->
            request.text().equals(text)
                ? FakeGateway.Response.of(400, "no")
                : FakeGateway.Response.OK);
  }
}
