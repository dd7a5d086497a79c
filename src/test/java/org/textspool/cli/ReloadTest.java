package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.testing.Cli;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.Scene;
import org.textspool.util.Disk;

@Tag("slow")
class ReloadTest extends Scene {
  @ParameterizedTest
  @ValueSource(strings = {"config", "token-file"})
  void aNewTokenIsUsedAsSoonAsItsFileHasIt(String setting) throws Exception {
    String before = setting.equals("config") ? "textspool.token=" : "";
    Path file = Files.writeString(folder.resolve("credentials"), before + "token-1\n");
    List<String> texts = queue.fill(40);
    gateway.answer(
        request -> {
          if (gateway.requests().size() == 10) {
            Files.writeString(file, "");
          }
          if (gateway.requests().size() == 20) {
            Disk.replace(file, before + "token-2\n");
          }
          return Response.OK;
        });
    drainer.set(setting, file.toString()).run();
    assertThat(gateway.texts()).isEqualTo(texts);
    assertThat(gateway.requests())
        .extracting(request -> request.header("Authorization"))
        .isEqualTo(
            Stream.of(1, 2)
                .flatMap(n -> Collections.nCopies(20, "Bearer token-" + n).stream())
                .toList());
    assertThat(drainer.news)
        .singleElement()
        .asString()
        .contains("the old ones stay")
        .doesNotContain("token-1");
  }

  @Test
  void aHangUpTakesUpGoodSettingsAndReportsBadOnes() throws Exception {
    Path config = Files.writeString(folder.resolve("config"), "textspool.from=Before\n");
    gateway.answer(request -> Response.okAfter(10));
    Cli.Child watcher = start("--watch", "--config", config);
    List<String> texts = new ArrayList<>(queue.fill(300));
    awaitAccepted(1);

    Disk.replace(config, "textspool.from=Wrong\ntextspool.rate=fast\n");
    watcher.signal("HUP");
    await()
        .until(() -> Files.readString(watcher.err()).contains("the old ones stay: rate cannot be"));
    Disk.replace(config, "textspool.from=After\n");
    watcher.signal("HUP");
    await().until(() -> Files.readString(watcher.err()).contains("the settings were read again"));
    queue.add("last", ANN);
    texts.add("last");
    awaitAccepted(texts.size());
    watcher.signal("TERM");

    Cli.Result result = watcher.finish().expect(0);
    assertThat(result.count("sent")).isEqualTo(texts.size());
    assertThat(result.err().lines())
        .allMatch(line -> line.matches("textspool: \\d{4}-\\d\\d-\\d\\dT.*"));
    assertThat(gateway.texts()).containsExactlyInAnyOrderElementsOf(texts);
    assertThat(gateway.requests().stream().map(request -> request.fields().get("from")).distinct())
        .containsExactly("Before", "After");
  }
}
