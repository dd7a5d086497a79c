package org.textspool.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.textspool.testing.TestQueue.ANN;

import java.nio.charset.Charset;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.message.Message;
import org.textspool.message.Priority;
import org.textspool.message.Recipient;
import org.textspool.settings.Settings;
import org.textspool.util.BadInputException;

class HeaderFormatTest {
  private final Map<String, String> settings = new HashMap<>();

  @ParameterizedTest
  @CsvSource({
    "Alphabet: ISO,UTF-8,UTF-8",
    "Alphabet: ISO,UTF-8,ISO-8859-15",
    "Report: no,ISO-8859-15,UTF-8",
    "Report: no,ISO-8859-15,ISO-8859-15",
    "Report: no,windows-1252,UTF-8",
    "Report: no,windows-1252,windows-1252"
  })
  void utf8IsTakenWhereverIsoIsExpected(String header, String charset, Charset written)
      throws Exception {
    settings.put("charset", charset);
    String file = "To: 12025550101\nFrom: Café\n" + header + "\n\nTür öffnen, café €5";
    Message message = read(file.getBytes(written));
    assertThat(message.text()).isEqualTo("Tür öffnen, café €5");
    assertThat(message.from()).isEqualTo("Café");
  }

  @Test
  void aTextInBothEncodingsIsRefusedAndNotGarbled() {
    byte[] file = "To: 12025550101\nAlphabet: ISO\n\nTÃ¼r, café".getBytes(ISO_8859_1);
    assertThatThrownBy(() -> read(file)).hasMessageContaining("partly UTF-8");
  }

  @Test
  void otherFormatsKeepToTheCharset() throws Exception {
    settings.put("charset", "ISO-8859-15");
    assertThat(reader().read("OUT+12025550101.txt", "Ã©".getBytes(ISO_8859_1)).text())
        .isEqualTo("Ã©");
  }

  @ParameterizedTest
  @CsvSource({
    "6592345678,National,US,+16592345678",
    "6592345678,International,US,+6592345678",
    "07700900123,national,GB,+447700900123",
    "07700900123,Unknown,GB,+447700900123",
    "12025550101,Unknown,international,+12025550101",
    "s55501,National,international,55501",
    "１２０２ 555\u200B0101,International,GB,+12025550101"
  })
  void theTypeOfAddressSaysWhetherThereIsACountryCode(
      String to, String type, String region, String address) throws Exception {
    settings.put("region", region);
    assertThat(read("To: " + to + "\nTo_TOA: " + type).to().address()).isEqualTo(address);
  }

  @Test
  void aNationalNumberNeedsACountry() {
    String headers = "To: 6592345678\nTo_TOA: National";
    assertThatThrownBy(() -> read(headers)).hasMessageContainingAll("To_TOA", "set region");
    settings.put("region", "international");
    assertThatThrownBy(() -> read(headers)).hasMessageContainingAll("To_TOA", "set region");
  }

  @Test
  void aDevicesNumberGoesUnderTheE164Check() throws Exception {
    settings.put("number-check", "e164");
    assertThat(read("To: 345900000000000").to().address()).isEqualTo("+345900000000000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Monitoring <nagios@mon.example.com>", "Nagios on mon1", "root@mon1"})
  void whatCannotBeASenderGivesWayWithOneNoticeForAll(String from) throws Exception {
    Message message = with("From: " + from);
    assertThat(message.from()).isNull();
    assertThat(message.notices()).isEqualTo(with("From: Someone with a long name").notices());
    assertThat(message.notices()).singleElement().asString().contains("From", "gives way");
  }

  @ParameterizedTest
  @CsvSource({"Shop,Shop", "A&B Shop 24,A&B Shop 24", "+1 (202) 555-0100,+12025550100"})
  void aNumberOrAShortNameIsTheSender(String from, String sender) throws Exception {
    assertThat(with("From: " + from).from()).isEqualTo(sender);
    assertThat(with("From: " + from).notices()).isEmpty();
  }

  @Test
  void ignoreFromPassesOverEverySenderInSilence() throws Exception {
    settings.put("ignore-from", "true");
    assertThat(with("From: Shop\nFrom: Nagios on mon1")).isEqualTo(plain());
  }

  @ParameterizedTest
  @CsvSource({
    "Flash: Y,true", "Flash: true,true", "Flash: on,true", "Flash: maybe,false",
    "Class: 0,true", "Class: 1,false", "DCS_hex: 10,true", "DCS_hex: 00,false"
  })
  void flashHasSeveralSpellings(String header, boolean flash) throws Exception {
    assertThat(with(header).flash()).isEqualTo(flash);
  }

  @ParameterizedTest
  @CsvSource({"HIGH,HIGH,0", "Y,HIGH,0", "1,HIGH,0", "no,NORMAL,0", "low,LOW,0", "5,NORMAL,1"})
  void anUnknownPriorityIsNormal(String typed, Priority priority, int notices) throws Exception {
    Message message = with("Priority: " + typed);
    assertThat(message.schedule().priority()).isEqualTo(priority);
    assertThat(message.notices()).hasSize(notices);
  }

  @ParameterizedTest
  @CsvSource({"day,P1D", "Hour,PT1H", "3 weeks,P21D", "0 min,PT5M", "256,", "soon,"})
  void aUnitAloneIsOneOfItAndAWrongValidityIsIgnored(String typed, Duration validity)
      throws Exception {
    Message message = with("Validity: " + typed);
    assertThat(message.schedule().validity()).isEqualTo(validity);
    assertThat(message.notices()).hasSize(validity == null ? 1 : 0);
  }

  @ParameterizedTest
  @CsvSource({
    "System_message,yes",
    "System_message,ToSIM",
    "System_message,2",
    "UDH-DUMP,05 00 03 01 02 01",
    "UDH-DATA,05 00 03 01 02 01",
    "UDH,true",
    "Hex,Y",
    "Text_is_pdu,1",
    "Voicecall,yes",
    "Ping,on",
    "Include,/etc/motd",
    "Macro,a=b",
    "DCS_hex,F5",
    "To_TOA,local"
  })
  void whatChangesTheBodysMeaningFailsByName(String name, String value) {
    assertThatThrownBy(() -> with(name + ": " + value))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith("line 2, " + name + ":");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Autosplit: 3",
        "Language: Turkish",
        "Language_ext: 1",
        "Message_reference: 7",
        "Reject_duplicates: yes",
        "Replace: 1",
        "Reply_path: yes",
        "Report: yes",
        "Retries: 2",
        "SMSC: 12025550100",
        "Modem: GSM1",
        "Hex: N",
        "System_message: no"
      })
  void whatIsForTheModemIsIgnored(String header) throws Exception {
    assertThat(with(header)).isEqualTo(plain());
  }

  private static Message plain() {
    return Message.of(new Recipient(ANN), "x");
  }

  private Message with(String header) throws BadInputException {
    return read("To: 12025550101\n" + header);
  }

  private Message read(String headers) throws BadInputException {
    return read((headers + "\n\nx").getBytes(UTF_8));
  }

  private Message read(byte[] file) throws BadInputException {
    return reader().read("send_x1", file);
  }

  private MessageReader reader() {
    return new FormatSettings(Settings.of(settings)).reader();
  }
}
