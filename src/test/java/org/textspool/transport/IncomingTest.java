package org.textspool.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.textspool.testing.TestQueue.ANN;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.message.IncomingMessage;
import org.textspool.util.BadInputException;

class IncomingTest {
  private static final Instant EIGHT = Instant.parse("2027-01-15T08:00:00Z");
  private static final String ANN = "447700900123";

  @ParameterizedTest
  @CsvSource({
    "kannel, body=Gr%C3%BC%C3%9Fe+%E2%82%AC5&charset=UTF-8, Grüße €5, false",
    "kannel, body=%04%1F%04%0A%00+%D8%3D%DE%00&coding=2&charset=UTF-16BE, ПЊ 😀, false",
    "kannel, body=%00S%00T%00O%00P&coding=2, STOP, false",
    "kannel, body=&charset=UTF-8, '', false",
    "kannel, body=%00%01%FF&coding=1&charset=8-BIT, 0001ff, true",
    "jasmin, binary=00011b6511&coding=%00, @£€_, false",
    "jasmin, binary=041f&coding=%08, П, false",
    "jasmin, binary=041f&coding=8, П, false",
    "jasmin, content=%E9t%E9&coding=3, été, false",
    "jasmin, binary=00ff&coding=4, 00ff, true",
    "jasmin, binary=00ff&coding=%F5, 00ff, true",
    "jasmin, binary=53544f50&coding=%F5, STOP, false",
    "jasmin, binary=0011&coding=%F1, @_, false",
    "jasmin, binary=041f&coding=%19, П, false",
    "jasmin, binary=041f&coding=%E0, П, false",
    "jasmin, binary=0608041234010153544f50&coding=0, STOP, false",
    "jasmin, binary=06280627062806270644&coding=8, بابال, false",
    "twilio, From=x&Body=Arr%C3%AAt+%26+1%2B1, Arrêt & 1+1, false",
    "vonage, msisdn=1&type=binary&data=00ff, 00ff, true"
  })
  void aTextIsDecodedAsTheGatewayDeclares(
      String gateway, String fields, String text, boolean binary) throws Exception {
    assertThat(ReceiptsTest.unsigned(gateway).incoming("from=x&" + fields, ""))
        .extracting(IncomingMessage::text, IncomingMessage::binary)
        .containsExactly(text, binary);
  }

  @Test
  void kannelsHeaderMakesAPartOnlyIfItIsWhole() throws Exception {
    Calls kannel = Calls.of("kannel");
    String start = "from=x&body=a&udh=";
    assertThat(kannel.incoming(start + "%05%00%03*%03%01", "").part())
        .isEqualTo(new IncomingMessage.Part("2a", 1, 3));
    assertThat(kannel.incoming(start + "%09%24%01%01%08%04%01%FF%C8%C7", "").part())
        .isEqualTo(new IncomingMessage.Part("01ff", 199, 200));
    for (String broken : List.of("", "%05%00%03*%03", "%05%00%03*%02%03", "%05%00%FF")) {
      assertThat(kannel.incoming(start + broken, "").part()).isNull();
    }
  }

  @Test
  void eachGatewayGivesItsIdSenderAndTime() throws Exception {
    IncomingMessage plain = IncomingMessage.of("i1", ANN, "100", "STOP", EIGHT);
    assertThat(
            Calls.of("kannel")
                .incoming("id=i1&from=" + ANN + "&to=100&body=STOP&time=1800000000", ""))
        .isEqualTo(plain);
    assertThat(
            Calls.of("vonage")
                .incoming(
                    "",
                    "messageId=i1&msisdn="
                        + ANN
                        + "&to=100&text=STOP&message-timestamp=2027-01-15+08:00:00"
                        + "&concat=true&concat-ref=7&concat-total=3&concat-part=2"))
        .isEqualTo(plain.fromInternational().asPart("7", 2, 3));
    assertThat(
            Calls.of("infobip")
                .incoming(
                    "",
                    "{'results':[{'messageId':'i1','from':'"
                        + ANN
                        + "','to':'100','text':'STOP','cleanText':'',"
                        + "'receivedAt':'2027-01-15T09:00:00.000+0100'}]}"))
        .isEqualTo(plain.fromInternational());
    assertThat(
            Calls.of("android")
                .incoming(
                    "",
                    "{'event':'sms:received','id':'i1','payload':{'messageId':'hash','sender':'"
                        + ANN
                        + "','recipient':'100','message':'STOP','receivedAt':'2027-01-15T15:00:00.000+07:00'}}"))
        .isEqualTo(
            IncomingMessage.of("hash 2027-01-15T15:00:00.000+07:00", ANN, "100", "STOP", EIGHT));
    Calls custom =
        Calls.of(
            "custom",
            "incoming-id-at",
            "/data/id",
            "incoming-from-at",
            "/data/from",
            "incoming-to-at",
            "to",
            "incoming-text-at",
            "/data/text",
            "incoming-senders",
            "international");
    assertThat(custom.incoming("to=100", "{'data':{'id':'i1','from':" + ANN + ",'text':'STOP'}}"))
        .isEqualTo(IncomingMessage.of("i1", ANN, "100", "STOP", null).fromInternational());
  }

  @ParameterizedTest
  @ValueSource(strings = {"kannel", "twilio", "vonage", "infobip", "jasmin", "android", "custom"})
  void aCallOfAnotherFormIsRefusedAndNotTakenForAnEmptyText(String gateway) {
    for (String body :
        List.of("", "from=x&From=x&msisdn=x", "{'results':", "a=%zz", "[".repeat(50_000))) {
      assertThatThrownBy(() -> ReceiptsTest.unsigned(gateway).incoming("to=x", body))
          .isInstanceOf(BadInputException.class);
    }
  }

  @Test
  void noAnswerCanBecomeAnSms() {
    assertThat(Calls.of("twilio").callbacks().answer())
        .isEqualTo(new Answer("text/xml", "<Response/>"));
    assertThat(Calls.of("jasmin").callbacks().answer().body()).isEqualTo("ACK/Jasmin");
    assertThat(Calls.of("kannel").callbacks().answer().body()).isEmpty();
    assertThat(Calls.of("custom", "callback-answer", "<Response/>").callbacks().answer().type())
        .isEqualTo("text/xml");
  }

  @Test
  void jasminsPartsWithOtherHeadersAreNumbered() throws Exception {
    for (String header : List.of("06080412340302", "09240101080412340302")) {
      IncomingMessage part =
          Calls.of("jasmin").incoming("from=x&coding=8&binary=" + header + "041f", "");
      assertThat(part.text()).isEqualTo("П");
      assertThat(part.part()).isEqualTo(new IncomingMessage.Part("1234", 2, 3));
    }
  }

  @Test
  void vonagesProbeNeedsNoSignatureAndBringsNothing() throws Exception {
    Calls vonage = Calls.of("vonage", "signing-secret", "test-secret");
    assertThat(vonage.callbacks().incoming(vonage.admit(Calls.TOKEN, ""))).isEmpty();
    assertThat(vonage.receipts("", "")).isEmpty();
    assertThatThrownBy(() -> vonage.admit("", "")).isInstanceOf(ForgedCallException.class);
    assertThatThrownBy(() -> vonage.incoming("msisdn=1&text=STOP", ""))
        .isInstanceOf(ForgedCallException.class);
  }

  @Test
  void androidsCallsForOneTextAreAlikeWhateverTheirIds() throws Exception {
    String call =
        "{'event':'sms:received','id':'%s','payload':{'messageId':'h','sender':'1','message':'Hi','receivedAt':'2027-01-15T08:00:0%dZ'}}";
    Calls android = Calls.of("android");
    IncomingMessage first = android.incoming("", call.formatted("a", 0));
    assertThat(android.incoming("", call.formatted("b", 0))).isEqualTo(first);
    assertThat(android.incoming("", call.formatted("a", 1)).callId()).isNotEqualTo(first.callId());
  }
}
