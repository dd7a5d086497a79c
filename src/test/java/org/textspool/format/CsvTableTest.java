package org.textspool.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.textspool.testing.TestQueue.ANN;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.textspool.message.Message;
import org.textspool.message.Recipient;
import org.textspool.settings.Settings;
import org.textspool.util.BadInputException;
import org.textspool.util.Printable;

class CsvTableTest {
  private static final String CLEAN = "phone,name,note\n+12025550101,Zoë,\"a, b; \"\"c\"\"\nd\"\n";

  @TempDir Path folder;

  static Stream<byte[]> savedForms() {
    String semicolons =
        "Phone ; NAME;Note\r\n +1 202 555 0101 ; Zoë\u00a0;\"a, b; \"\"c\"\"\r\nd\"\r\n";
    return Stream.of(
        CLEAN.getBytes(UTF_8),
        CLEAN.replace("phone", "\"Cell\nPhone\"").getBytes(UTF_8),
        ("cell," + CLEAN.replace("+1", "+12025550199,+1")).getBytes(UTF_8),
        (CLEAN + "phone,name,note\n").getBytes(UTF_8),
        CLEAN.replace("ë", "e\u0308").getBytes(UTF_8),
        ("Phone,+1 202 555 0199\n" + CLEAN).getBytes(UTF_8),
        ("\uFEFF\"phone\"" + CLEAN.substring(5)).getBytes(UTF_8),
        ("sep=;\r\n" + semicolons).getBytes(UTF_8),
        ("Reminders, week 12;;\r\n;;\r\n" + semicolons + ";;\r\n\r\n").getBytes(UTF_8),
        "\uFEFFMobile\tName\tNote\t\r\n'+12025550101\tZoë\t\"a, b; \"\"c\"\"\nd\"\t\r\n"
            .getBytes(UTF_16LE));
  }

  @ParameterizedTest
  @MethodSource("savedForms")
  void everyFormOfASheetReadsAlike(byte[] content) throws Exception {
    assertThat(read(content, Map.of("text", "Hi {name} {{x}}: {note}")))
        .containsExactly(Message.of(new Recipient(ANN), "Hi Zoë {x}: a, b; \"c\"\nd"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          name,text~A,x                            | no header row
          phone,mobile,text~1,2,x                  | --to-column
          N,Label,Value~A,Mobile,+12025550101      | numbers in 'Value'
          N;Label;Tel~A;Mobile;~B;Work;2025550101  | numbers in 'Tel'
          to,name~+12025550101,A                   | no column is named text
          to,text~+12025550101,Hello, world        | more cells than the header
          to,text,~+12025550101,Hello, world       | more cells than the header
          to,text~+12025550101,x~+12025550102,"y~z | line 3: a quote is not closed
          to,text~55501,x                          | a short code is written s55501
          to,text~+12025550101,#N/A                | spreadsheet error
          to,text~+12025550101,Café                | set charset
          to,text,Send at~+12025550101,x,01/02/27  | a year of four digits
          """)
  void whatIsAmbiguousIsRefusedWithItsCause(String content, String cause) {
    assertThatThrownBy(() -> read(content.replace('~', '\n').getBytes(ISO_8859_1), Map.of()))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void anEmptyCellTakesItsDefaultUnlessTheBarIsInAColumnsName() throws Exception {
    byte[] sheet = "to,name,a,a|b\n+12025550101,,x,y\n+12025550101,Ann,x,#N/A".getBytes(UTF_8);
    assertThat(read(sheet, Map.of("text", "Hi {name|there|you}{name|}")))
        .extracting(Message::text)
        .containsExactly("Hi there|you", "Hi AnnAnn");
    assertThatThrownBy(() -> read(sheet, Map.of("text", "{a|b|c}")))
        .hasMessageContaining("'a|b' holds the spreadsheet error");
  }

  @Test
  void anAccentJoinsItsLetterInAnyMessageAndNothingElseChanges() throws Exception {
    MessageReader reader = new FormatSettings(Settings.of(Map.of())).reader();
    String text = "Jose\u0301 \uFA19";
    assertThat(
            List.of(
                reader.read("a", ("To: " + ANN + "\n\n" + text).getBytes(UTF_8)),
                reader.compose(Map.of("to", ANN, "text", text))))
        .extracting(Message::text)
        .containsOnly("José \uFA19");
  }

  @Test
  void aWholeNumberThatAnExportGaveAFractionIsTheNumber() throws Exception {
    assertThat(read("to,text\n+447700900107.0,x".getBytes(UTF_8), Map.of()))
        .containsExactly(Message.of(new Recipient("+447700900107"), "x"));
  }

  @Test
  void noDamageMakesItThrowAnythingButItsOwnError() throws IOException {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      try {
        read(Damage.to(CLEAN, random), Map.of("text", "{name} {note}"))
            .forEach(message -> assertThat(message.text()).isNotBlank());
      } catch (BadInputException e) {
        assertThat(e.reason()).isEqualTo(Printable.line(e.reason())).isNotBlank();
      }
    }
  }

  private List<Message> read(byte[] content, Map<String, String> options)
      throws IOException, BadInputException {
    List<Message> messages = new ArrayList<>();
    try (CsvTable table =
        CsvTable.open(
            Files.write(folder.resolve("a.csv"), content),
            new CsvTable.Layout(UTF_8, null, null, null))) {
      RowTemplate template = new RowTemplate(table, options);
      MessageReader reader = new FormatSettings(Settings.of(Map.of())).reader();
      for (CsvTable.Row row = table.next(); row != null; row = table.next()) {
        messages.add(reader.compose(template.fill(row)));
      }
    }
    return messages;
  }
}
