package org.textspool.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.textspool.util.Disk;

class SettingsTest {
  @TempDir Path folder;

  @Test
  void aFlagOutranksAVariableWhichOutranksTheFile() throws Exception {
    Path file =
        Files.writeString(
            folder.resolve("a.properties"),
            "\uFEFFtextspool.retry-for=1d \r\ntextspool.backoff=1m\r\ntextspool.settle=1s\r\n");
    Settings settings =
        Sources.layered(
            Map.of("settle", "3s"),
            Map.of(
                "TEXTSPOOL_CONFIG",
                file.toString(),
                "TEXTSPOOL_BACKOFF",
                "2m",
                "TEXTSPOOL_SETTLE",
                "2s",
                "TEXTSPOOL_GATEWAY_EU_MAX_SEGMENTS",
                "3"));
    assertThat(Stream.of(Keys.RETRY_FOR, Keys.BACKOFF, Keys.SETTLE).map(settings::required))
        .containsExactly("1d", "2m", "3s");
    assertThat(settings.ofGateway("eu").required(GatewayKeys.MAX_SEGMENTS)).isEqualTo("3");
  }

  @ParameterizedTest
  @CsvSource({
    "textspool.wrokers=1,textspool.wrokers is no setting",
    "rate=1/s,begin each name with textspool."
  })
  void aSettingThatWouldBeIgnoredIsRefused(String line, String cause) throws Exception {
    Path file = Files.writeString(folder.resolve("a.properties"), line);
    assertThatThrownBy(() -> Sources.layered(Map.of("config", file.toString()), Map.of()))
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          5m          | 2027-03-27T10:00:00Z | 2027-03-27T10:05:00Z
          8:00, 20:00 | 2027-03-27T08:00:00Z | 2027-03-27T20:00:00Z
          8:00, 20:00 | 2027-03-27T20:00:00Z | 2027-03-28T07:00:00Z
          01:30       | 2027-10-31T00:30:00Z | 2027-11-01T01:30:00Z
          """)
  void aTimetableFollowsTheWallClockAndFiresOnceADay(String typed, Instant after, Instant next) {
    assertThat(Timetable.parse(typed, () -> ZoneId.of("Europe/London")).next(after))
        .isEqualTo(next);
  }

  @Test
  void aPatternInAFileKeepsItsBackslashesWhetherDoubledOrNot() throws Exception {
    Path file =
        Files.writeString(
            folder.resolve("a.properties"),
            """
            textspool.id-at=~OK (\\d+)
            textspool.gateway.eu.id-at=~OK (\\\\d+)
            textspool.gateway.eu.when-stop=200 ~^ERR\\.1\\b; \\
                400 /code\\=7
            textspool.headers=A: 1\\nB: \\$2
            """);
    Settings settings = Sources.layered(Map.of("config", file.toString()), Map.of());
    Settings named = settings.ofGateway("eu");
    assertThat(settings.required(GatewayKeys.byName("id-at"))).isEqualTo("~OK (\\d+)");
    assertThat(named.required(GatewayKeys.byName("id-at"))).isEqualTo("~OK (\\d+)");
    assertThat(named.required(GatewayKeys.byName("when-stop")))
        .isEqualTo("200 ~^ERR\\.1\\b; 400 /code=7");
    assertThat(settings.required(GatewayKeys.byName("headers"))).isEqualTo("A: 1\nB: $2");
  }

  @Test
  void theManualHasEverySetting() throws Exception {
    String manual = "";
    for (Path page : Disk.list(Path.of("docs"))) {
      manual += page.toString().endsWith(".md") ? Files.readString(page) : "";
    }
    String pages = manual;
    assertThat(Stream.concat(Keys.all().stream(), GatewayKeys.named().stream()).map(Key::name))
        .allMatch(name -> pages.contains("`" + name + "`"));
  }
}
