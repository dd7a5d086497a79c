package org.textspool.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.message.Recipient;
import org.textspool.message.Schedule;
import org.textspool.message.TextFit;
import org.textspool.settings.Settings;
import org.textspool.util.BadInputException;
import org.textspool.util.Printable;

class JsonFormatTest {
  private final MessageReader reader =
      new FormatSettings(Settings.of(Map.of("region", "US"))).reader();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          "prority":"high" | the JSON key 'prority' is ignored: did you mean 'priority'?
          "form":"Shop"    | the JSON key 'form' is ignored: did you mean 'from'?
          "ttl":60         | the JSON key 'ttl' is ignored: did you mean 'expiresAt'?
          "colour":[1,{}]  | the JSON key 'colour' is ignored
          """)
  void anIgnoredKeyIsNamedAndTheMessageGoes(String member, String notice) throws Exception {
    Message message = with(member);
    assertThat(message.text()).isEqualTo("x");
    assertThat(message.schedule()).isEqualTo(Schedule.ANY_TIME);
    assertThat(message.notices()).containsExactly(notice);
  }

  @Test
  void noticesAreFewShortAndPrintable() throws Exception {
    String members =
        IntStream.range(0, 100)
            .mapToObj(i -> "\"" + i + "\\n\\u001b".repeat(50) + "\":1")
            .collect(Collectors.joining(","));
    assertThat(with(members).notices())
        .hasSize(5)
        .allMatch(notice -> notice.length() < 300 && notice.equals(Printable.line(notice)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"5550", "\"55501\"", "555010"})
  void aFewDigitsAreNoShortCode(String to) {
    assertThatThrownBy(() -> read("{\"to\":" + to + ",\"text\":\"x\"}"))
        .hasMessageContaining("a short code is written s555");
  }

  @Test
  void whatEnqueueHasAlwaysWrittenIsReadAndWrittenAlike() throws Exception {
    String file =
        """
        {"to":"s55501","text":"x","from":"A name of many letters","ref":"r","priority":"low",\
        "sendAt":"2027-03-01T08:00:00Z","gateway":"b","flash":true}
        """;
    Schedule schedule =
        new Schedule(Priority.LOW, Instant.parse("2027-03-01T08:00:00Z"), null, null);
    Message message =
        new Message(
            new Recipient("55501"),
            "x",
            "A name of many letters",
            true,
            schedule,
            "r",
            "b",
            List.of(),
            Message.Options.NONE,
            TextFit.NONE);
    assertThat(read(file)).isEqualTo(message);
    assertThat(JsonFormat.write(message)).asString(UTF_8).isEqualTo(file);
  }

  @Test
  void ignoreFromActsWhenAFileIsReadAndNotWhenItIsQueued() throws Exception {
    MessageReader ignoring =
        new FormatSettings(Settings.of(Map.of("ignore-from", "true"))).reader();
    byte[] file =
        JsonFormat.write(
            ignoring.compose(Map.of("to", "+12025550101", "text", "x", "from", "Shop")));
    assertThat(reader.read("a.json", file).from()).isEqualTo("Shop");
    assertThat(ignoring.read("a.json", file))
        .isEqualTo(Message.of(new Recipient("+12025550101"), "x"));
  }

  private Message with(String members) throws BadInputException {
    return read("{\"to\":\"+12025550101\",\"text\":\"x\"," + members + "}");
  }

  private Message read(String file) throws BadInputException {
    return reader.read("a.json", file.getBytes(UTF_8));
  }
}
