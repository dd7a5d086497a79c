package org.textspool.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static org.textspool.testing.TestQueue.ANN;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.message.Recipient;
import org.textspool.message.Schedule;
import org.textspool.settings.Settings;
import org.textspool.util.BadInputException;
import org.textspool.util.Printable;

class MessageReaderTest {
  private static final String JSON = "{\n\"to\": \"+12025550101\",\n\"text\": \"Café €5\"\n}\n";
  private static final String HEADERS = "To: 12025550101\n\nCafé €5\n";
  private static final String BACKUP =
      "[SMSBackup000]\n"
          + "Number = \"+12025550101\"\n"
          + "Coding = Default_No_Compression\n"
          + "Text00 = 00430061006600E9002020AC0035\n";
  private static final Map<String, String> SAMPLES =
      Map.of(
          "a.json",
          JSON,
          "send_x1",
          HEADERS,
          "OUT+12025550101.txt",
          "Café €5",
          "OUTC1.smsbackup",
          BACKUP);

  private final MessageReader reader = new FormatSettings(Settings.of(Map.of())).reader();

  static Stream<Arguments> savedForms() {
    List<Arguments> forms = new ArrayList<>();
    SAMPLES.forEach(
        (name, text) -> {
          forms.add(arguments(name, text.getBytes(UTF_8)));
          forms.add(
              arguments(name.toUpperCase(Locale.ROOT), text.replace("\n", "\r\n").getBytes(UTF_8)));
          Stream.of(UTF_8, UTF_16LE, UTF_16BE)
              .forEach(charset -> forms.add(arguments(name, ("\uFEFF" + text).getBytes(charset))));
        });
    forms.add(
        arguments("a.json", "{\"To\":\" +1 202 555 0101\",\"TEXT\":\"Café €5\"}".getBytes(UTF_8)));
    forms.add(
        arguments("a", " to : 001 202-555-0101 \nReport: yes\n \nCafé €5 \n\n".getBytes(UTF_8)));
    forms.add(arguments("a", "To: 12025550101\nAlphabet: ISO\n\nCafé ¤5".getBytes(ISO_8859_1)));
    forms.add(
        arguments(
            "a",
            ("To: 12025550101\nAlphabet: ucs2\n\n"
                    + new String("Café €5".getBytes(UTF_16BE), ISO_8859_1)
                    + "\n")
                .getBytes(ISO_8859_1)));
    forms.add(
        arguments(
            "a", "To: 12025550101\nAlphabet: GSM\n\nCaf\u0005 \u001be5".getBytes(ISO_8859_1)));
    forms.add(
        arguments("OUTC20260301_091500_00_+12025550101_a_note.txtd", "Café €5".getBytes(UTF_8)));
    forms.add(
        arguments("OUTC1.smsbackup", BACKUP.replaceAll("= (\\w+)", "= \"$1\"").getBytes(UTF_8)));
    return forms.stream();
  }

  @ParameterizedTest
  @MethodSource("savedForms")
  void everyFormOfAMessageReadsAlike(String name, byte[] content) throws Exception {
    assertThat(reader.read(name, content)).isEqualTo(Message.of(new Recipient(ANN), "Café €5"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a.json               | {"to":"+12025550101"}                                          | "text" is missing
          a.json               | {"to":"+12025550101","to":"+12025550102","text":"x"}           | given twice
          a.json               | {"to":{"n":"+12025550101"},"text":"x"}                             | not a list
          a.json               | {"to":"+12025550101","text":"x"}{}                             | not one whole JSON object
          a.json               | {"to":"+12025550101","text":"x","sendAfter":"2999"}            | write sendAt
          a.json               | {"to":"+12025550101","text":"x","send_at":"2999-01-01T09:00"}  | no time zone
          a.json               | {"to":"+12025550101","text":"\\ud83d"}                         | half of an emoji
          a.json               | // Pump alarm~{"to":"+12025550101","text":"x"}                 | a comment
          a.txt                | {"to":"+12025550101","text":"x"}                               | end its name in .json
          a                    | To: 12025550101~~Café                                          | set charset
          a                    | To: 12025550101,12025550102~~x                                 | line 1, To
          a                    | To: 12025550101~Hex: yes~~41                                   | line 2, Hex: only plain text
          a                    | To: 12025550101~Alphabet: binary~~x                            | binary cannot be sent
          OUT+12025550101.txtb | x                                                              | WAP bookmark
          OUT1.smsbackup       | [SMSBackup000]~Number = "+12025550101"~Coding = 8bit           | binary
          """)
  void whatMakesNoMessageIsRefusedWithItsCause(String name, String content, String cause) {
    assertThatThrownBy(() -> reader.read(name, content.replace('~', '\n').getBytes(ISO_8859_1)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({"2 day,P2D", "0,PT5M", "143,PT12H", "167,P1D", "168,P2D", "197,P35D"})
  void validityIsReadInWordsAndInCodes(String typed, Duration validity) throws Exception {
    Message message =
        reader.read(
            "a",
            ("To: 12025550101\nPriority: High\nFlash: yes\nValidity: " + typed + "\n\nx")
                .getBytes(UTF_8));
    assertThat(message.schedule()).isEqualTo(new Schedule(Priority.HIGH, null, null, validity));
    assertThat(message.flash()).isTrue();
  }

  @Test
  void linesThatEndInCrAloneAreNamedAsTheCause() {
    assertThatThrownBy(() -> reader.read("a", HEADERS.replace('\n', '\r').getBytes(UTF_8)))
        .hasMessageContaining("CR alone");
  }

  @Property(seed = "1", tries = 5000)
  void noDamageMakesAReaderThrowAnythingButItsOwnError(
      @ForAll @IntRange(max = 3) int sample, @ForAll long seed) {
    String name = new TreeSet<>(SAMPLES.keySet()).stream().toList().get(sample);
    try {
      assertThat(reader.read(name, Damage.to(SAMPLES.get(name), new Random(seed))).text())
          .isNotBlank();
    } catch (BadInputException e) {
      assertThat(e.reason()).isEqualTo(Printable.line(e.reason())).isNotBlank();
    }
  }
}
