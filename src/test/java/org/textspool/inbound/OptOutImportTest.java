package org.textspool.inbound;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.textspool.testing.TestQueue.ANN;
import static org.textspool.testing.TestQueue.BOB;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.app.OptOutService;
import org.textspool.app.UseCases;
import org.textspool.store.Database;
import org.textspool.util.BadInputException;
import org.textspool.util.JsonText;

class OptOutImportTest extends ReplyScene {
  private static final String CHANGE =
      "{\"number\":\"%s\",\"change\":\"%s\",\"time\":\"2020-01-15T08:00:00Z\",\"source\":\"%s\",\"reason\":\"r\",\"by\":\"main\",\"statedAt\":\"1970-01-01T00:00:00Z\"}";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "+12025550101\n+12025550102",
        "\uFEFFPhone\r\n\r\n(202) 555-0101\r\n202.555.0102 # asked twice\r\n",
        "sep=;\rName;Mobile;\r\"Lee, Ann\";\"+1 202 555 0101\";\rBob;=\"+12025550102\";\r;;\r",
        "'+12025550101,\n2025550102,00\n+12025550101\n",
        "[\"+12025550101\", {\"number\": \"202 555 0102\"}]",
        "{\"number\": \"+12025550101\"}\n{\"number\": \"+12025550102\"}\n"
      })
  void aListIsReadAsPeopleSaveIt(String file) throws Exception {
    drainer.set("region", "US");

    assertThat(addAll(file).added()).isEqualTo(2);
    assertThat(addAll(("\uFEFF" + file).getBytes(UTF_16LE)).added()).isZero();
    assertThat(optedOut()).containsExactlyInAnyOrder(ANN, BOB);
    assertThat(events("opted-out")).hasSize(2);
  }

  @Test
  void anEarlierReleasesFileCountsByItsLastChangesAlsoWithoutALineEnd() throws Exception {
    addAll(
        String.join(
            "\n",
            CHANGE.formatted(OURS, "added", "stop"),
            CHANGE.formatted(ANN, "added", "operator"),
            CHANGE.formatted(ANN, "removed", "operator"),
            CHANGE.formatted(OURS, "removed", "start"),
            CHANGE.formatted(OURS, "noted", "start"),
            CHANGE.formatted(ANN, "added", "stop"),
            CHANGE.formatted(BOB, "added", "operator")));
    assertThat(optedOut()).containsExactlyInAnyOrder(ANN, BOB);

    receive(text(ANN, "START"), text(BOB, "START"));
    assertThat(optedOut()).containsExactly(BOB);
  }

  @Test
  void anExportOfManyPiecesComesBackAsItWas() throws Exception {
    addAll(
        IntStream.range(0, 2500)
            .mapToObj(i -> CHANGE.formatted(10_000 + i, "added", "gateway"))
            .collect(Collectors.joining("\n")));
    new UseCases(drainer.wiring()).optOuts().add(ANN, "für \"immer\"\n\u202E", "eve");
    String export = export();
    assertThat(JsonText.parse(export).orElseThrow().getInt("total")).isEqualTo(2501);
    database().change(Database.Durability.LAZY, tx -> tx.update("DELETE FROM opt_out"));

    assertThatThrownBy(() -> addAll(export.substring(0, export.lastIndexOf(",\n"))))
        .hasMessageContaining("cut off");
    assertThat(optedOut()).isEmpty();
    assertThat(addAll(export).added()).isEqualTo(2501);
    assertThat(export()).isEqualTo(export);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2025550102",
        "Bob",
        "+12025550102,+12025550103",
        "1.20256E+10",
        "+1202*",
        "{\"number\":\"+1202",
        "{\"number\": 12025550102}",
        "{\"number\":\"+12025550102\",\"since\":\"today\"}",
        "1 of 5; --limit and --offset show others."
      })
  void aBadLineIsNamedAndNothingIsImported(String line) throws Exception {
    assertThatThrownBy(() -> addAll((ANN + "\n").repeat(600) + line))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith("nothing was imported: line 601: ");
    assertThat(optedOut()).isEmpty();
  }

  @Test
  void anEmptyFileAndOnePageOfAListAndEndlessNestingAreRefused() {
    assertThatThrownBy(() -> addAll("")).hasMessageContaining("empty");
    assertThatThrownBy(() -> addAll("{\"optOuts\":[{\"number\":\"" + ANN + "\"}],\"total\":2}"))
        .hasMessageContaining("1 of 2");
    assertThatThrownBy(() -> addAll("{\"a\":".repeat(50_000)))
        .isInstanceOf(BadInputException.class);
  }

  @Test
  void anExportMayBeLongerThanTheParserUsuallyAllows() throws Exception {
    assertThat(addAll("[" + " ".repeat(16_000_000) + "\"" + ANN + "\"]").added()).isEqualTo(1);
  }

  private OptOutService.Imported addAll(String file) throws IOException, BadInputException {
    return addAll(file.getBytes(UTF_8));
  }

  private OptOutService.Imported addAll(byte[] file) throws IOException, BadInputException {
    return new UseCases(drainer.wiring())
        .optOuts()
        .addAll(() -> new ByteArrayInputStream(file), "", "eve");
  }

  private String export() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new UseCases(drainer.wiring()).optOuts().writeAll(bytes);
    return bytes.toString(UTF_8);
  }
}
