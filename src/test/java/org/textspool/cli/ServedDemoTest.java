package org.textspool.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.textspool.testing.TestQueue.ANN;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.textspool.testing.Cli;
import org.textspool.testing.Scene;

@Tag("slow")
class ServedDemoTest extends Scene {
  private static final Pattern GREETING =
      Pattern.compile("Open (\\S+) .* password (\\w+)\\. .* open (\\S+) ");
  private final HttpClient http = HttpClient.newHttpClient();

  @Test
  void receiptsComeOfBothKindsAndARecipientCanSayStop() throws Exception {
    cli.set("JAVA_OPTS", "-Djava.io.tmpdir=" + folder);
    Cli.Child demo = cli.start("demo", "--serve", "--listen", 0);
    Matcher greeting =
        await().until(() -> GREETING.matcher(Files.readString(demo.out())), Matcher::find);
    String api = greeting.group(1) + "api/";
    String login = "Bearer " + greeting.group(2);
    String phones = greeting.group(3);

    await().until(() -> get(api + "messages?state=undelivered", login).contains("switched off"));
    await().until(() -> get(api + "messages?state=delivered", login).contains("\"delivered\""));
    assertThat(get(api + "opt-outs/review", login)).contains("possibleStop");
    assertThat(get(phones, "none")).contains("Play a recipient");
    assertThat(get(phones + "arrived", "none")).contains("\"to\":\"+1202555");

    HttpRequest.Builder stop =
        HttpRequest.newBuilder(URI.create(phones + "reply"))
            .POST(HttpRequest.BodyPublishers.ofString("from=%2B12025550101&text=STOP"));
    assertThat(send(stop.copy().header("Origin", "http://other.invalid")).statusCode())
        .isEqualTo(403);
    assertThat(get(api + "opt-outs", login)).doesNotContain(ANN);
    assertThat(send(stop).body()).isEqualTo("textspool has the reply.");
    assertThat(get(api + "opt-outs", login)).contains(ANN);
  }

  private String get(String url, String login) throws Exception {
    return send(HttpRequest.newBuilder(URI.create(url)).header("Authorization", login)).body();
  }

  private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
