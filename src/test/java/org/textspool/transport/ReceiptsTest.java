package org.textspool.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.textspool.message.Receipt.State.DELIVERED;
import static org.textspool.message.Receipt.State.PASSING;
import static org.textspool.message.Receipt.State.UNDELIVERED;
import static org.textspool.transport.Calls.RECEIPT_URL;
import static org.textspool.transport.Calls.SECRET;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.message.Receipt;
import org.textspool.message.SendResult;
import org.textspool.settings.SettingsException;
import org.textspool.testing.FakeGateway;
import org.textspool.util.BadInputException;

class ReceiptsTest {
  private static FakeGateway.Seen sent(Calls calls) {
    try (FakeGateway gateway = new FakeGateway()) {
      Transports.sendOne(calls.with("url", gateway.base()).settings());
      return gateway.requests().get(0);
    }
  }

  @Test
  void eachGatewayIsAskedInItsOwnWay() {
    assertThat(sent(Calls.of("kannel")).fields())
        .containsEntry("dlr-mask", "31")
        .containsEntry("dlr-url", RECEIPT_URL + "&id=id-1&type=%d&reply=%A");
    assertThat(sent(Calls.of("twilio")).fields())
        .containsEntry("StatusCallback", RECEIPT_URL + "&id=id-1#rc=5&rp=all");
    assertThat(sent(Calls.of("vonage")).fields())
        .containsEntry("callback", RECEIPT_URL)
        .containsEntry("status-report-req", "1");
    assertThat(sent(Calls.of("jasmin")).fields())
        .containsEntry("dlr-url", RECEIPT_URL + "&our-id=id-1")
        .containsEntry("dlr-level", "3");
    assertThat(
            JsonBody.of(sent(Calls.of("infobip")).body()).at("/messages/0/webhooks/delivery/url"))
        .isEqualTo(RECEIPT_URL);
    Calls custom =
        Calls.of(
            "custom", "body", "to={to}&text={text}&dlr={receipt-url}", "when-delivered", "s=ok");
    assertThat(sent(custom).fields()).containsEntry("dlr", RECEIPT_URL + "&our-id=id-1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"kannel", "twilio", "vonage", "infobip", "jasmin", "android", "custom"})
  void aSendIsUnchangedUnlessReceiptsAreWantedAndCanCome(String gateway) {
    Calls on = Calls.of(gateway);
    String plain =
        on.with("public-url", "", "callback-secret", "").transport().preview(Transports.HELLO);
    assertThat(plain).doesNotContainIgnoringCase("callback").doesNotContain("dlr", "webhooks");
    for (Calls off :
        List.of(
            on.with("public-url", ""),
            on.with("receipts", "false"),
            on.with("callback-secret", ""))) {
      assertThat(off.transport().preview(Transports.HELLO)).isEqualTo(plain);
      assertThat(off.transport().twoWay().asksForReceipts()).isFalse();
    }
    assertThat(on.transport().twoWay().asksForReceipts()).isEqualTo(!gateway.equals("custom"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"kannel", "twilio", "vonage", "infobip", "jasmin"})
  void theSecretIsMaskedInAPreviewAndInAnEcho(String name) {
    try (FakeGateway gateway = new FakeGateway()) {
      gateway.answer(
          seen -> {
            String request = seen.uri() + seen.body();
            return FakeGateway.Response.of(400, request.substring(request.indexOf("callbacks")));
          });
      Calls calls = Calls.of(name, "url", gateway.base());
      assertThat(Transports.sendOne(calls.settings()).reason())
          .contains("callbacks", "***")
          .doesNotContain(SECRET);
      assertThat(calls.transport().preview(Transports.HELLO))
          .contains("callbacks")
          .doesNotContain(SECRET);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "vonage, public-url, https://sms.example/a-path-so-long-that-no-room-is-left-for-the-rest,"
        + " Vonage takes 100",
    "kannel, public-url, https://sms.example/?a=b, only the scheme",
    "kannel, callback-secret, cb-Secret_1%d, letters",
    "kannel, signing-secret, cb-Secret_1, no signature",
    "kannel, when-delivered, a=b, built in",
    "custom, when-delivered, delivered, write rules",
    "custom, incoming-from-at, from, incoming-text-at is not set",
    "custom, body, to={to}&text={text}&u={receipt-url}, when-delivered is not set"
  })
  void aWrongSettingIsRefusedWithItsCure(
      String gateway, String setting, String value, String cure) {
    assertThatThrownBy(() -> Calls.of(gateway, setting, value).transport())
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(cure)
        .hasMessageNotContaining(SECRET);
  }

  @ParameterizedTest
  @CsvSource({
    "kannel, id=m1&type=8&reply=ACK%2F, PASSING, ACK/",
    "kannel, id=m1&type=1&reply=, DELIVERED, ''",
    "kannel, id=m1&type=2&reply=id:a1+stat:EXPIRED+err:001+text:Your+code, UNDELIVERED,"
        + " stat:EXPIRED err:001",
    "kannel, id=m1&type=16&reply=NACK%2F0x0b%2FInvalid, UNDELIVERED, NACK/0x0b/Invalid",
    "kannel, id=m1&type=16&reply=cb-Secret_1%1B, UNDELIVERED, ***\\u001B",
    "jasmin, our-id=m1&id=j&message_status=ESME_ROK, PASSING, ESME_ROK",
    "jasmin, our-id=m1&id=j&message_status=ESME_RTHROTTLED, UNDELIVERED, ESME_RTHROTTLED",
    "kannel, id=m1&type=34&reply=stat:EXPIRED, UNDELIVERED, stat:EXPIRED",
    "kannel, id=m1&type=66, UNDELIVERED, the network gave no reason",
    "kannel, id=m1&type=36&reply=stat:ENROUTE, PASSING, stat:ENROUTE",
    "jasmin, our-id=m1&id=j&message_status=ESME_RINVDSTADR, UNDELIVERED, ESME_RINVDSTADR",
    "jasmin, our-id=m1&id=j&message_status=UNKNOWN, PASSING, UNKNOWN",
    "jasmin, our-id=m1&id=j&message_status=DELIVRD&err=000, DELIVERED, DELIVRD",
    "jasmin, our-id=m1&id=j&message_status=UNDELIV&err=011, UNDELIVERED, UNDELIV err:011",
    "vonage, client-ref=m1&messageId=p&status=buffered&err-code=0, PASSING, buffered",
    "vonage, client-ref=m1&messageId=p&status=unknown, PASSING, unknown",
    "vonage, client-ref=m1&messageId=p&status=failed&err-code=99, UNDELIVERED, failed 99",
    "twilio, id=m1&MessageSid=SM1&MessageStatus=sent, PASSING, sent",
    "twilio, id=m1&MessageSid=SM1&MessageStatus=delivered, DELIVERED, delivered",
    "twilio, id=m1&MessageSid=SM1&MessageStatus=undelivered&ErrorCode=30003, UNDELIVERED,"
        + " undelivered 30003"
  })
  void statesAndReasonsAreReadFromAQueryOrAForm(
      String gateway, String fields, Receipt.State state, String reason) throws Exception {
    Calls calls = unsigned(gateway);
    Receipt receipt = calls.receipt(fields, "");
    assertThat(receipt)
        .extracting(Receipt::id, Receipt::state, Receipt::reason)
        .containsExactly("m1", state, reason);
    assertThat(calls.receipt("", fields)).isEqualTo(receipt);
  }

  @Test
  void vonageReportsEachPartAndAnOptOut() throws Exception {
    Receipt receipt =
        Calls.of("vonage")
            .receipt("", "{'client-ref':'m1','messageId':'0A','status':'rejected','err-code':'9'}");
    assertThat(receipt.part()).isEqualTo(new Receipt.Part("0A", 0));
    assertThat(receipt.unsubscribed()).isTrue();
  }

  @Test
  void infobipReportsManyAndSomeSayNothingOfTheHandset() throws Exception {
    String report =
        "{'messageId':'%s','status':{'groupId':%d,'id':%d,'name':'N'},'error':{'id':%d,'name':'E'}}";
    String body =
        String.join(
            ",",
            report.formatted("a", 3, 5, 0),
            report.formatted("b", 2, 9, 27),
            report.formatted("c", 3, 2, 0),
            report.formatted("d", 5, 23, 0),
            report.formatted("e", 5, 20, 0));
    assertThat(Calls.of("infobip").receipts("", "{'results':[" + body + "]}"))
        .containsExactly(
            Receipt.of("a", "a", DELIVERED, "N"),
            Receipt.of("b", "b", UNDELIVERED, "N E"),
            Receipt.of("c", "c", PASSING, "N"),
            Receipt.of("e", "e", UNDELIVERED, "N").provingNothing());
  }

  @Test
  void androidDeliversByPartsAndFailsAsAWhole() throws Exception {
    Calls android = Calls.of("android");
    String event = "{'event':'%s','id':'e1','payload':{'messageId':'m1'%s}}";
    assertThat(android.receipt("", event.formatted("sms:sent", ",'partsCount':3")))
        .isEqualTo(Receipt.of("m1", "m1", PASSING, "sent").forPart("e1", 3));
    assertThat(android.receipt("", event.formatted("sms:delivered", "")))
        .isEqualTo(Receipt.of("m1", "m1", DELIVERED, "delivered").forPart("e1", 0));
    assertThat(android.receipt("", event.formatted("sms:failed", ",'reason':'No service'")))
        .isEqualTo(Receipt.of("m1", "m1", UNDELIVERED, "No service"));
    assertThat(android.receipts("", event.formatted("system:ping", ""))).isEmpty();
    assertThatThrownBy(() -> android.receipts("", event.formatted("sms:received", "")))
        .hasMessageContaining("incoming route");
  }

  @Test
  void aCustomGatewayIsReadByItsSettings() throws Exception {
    Calls custom =
        Calls.of(
            "custom",
            "when-delivered",
            "Status=delivered; /state=1",
            "when-undelivered",
            "/state=2, 3",
            "receipt-gateway-id-at",
            "/id",
            "receipt-reason-at",
            "/why",
            "callback-list-at",
            "/events");
    assertThat(custom.receipt("our-id=m1", "Status=delivered&id=theirs"))
        .isEqualTo(Receipt.of("m1", "", DELIVERED, ""));
    assertThat(
            custom.receipts(
                "", "{'events':[{'id':'g1','state':3,'why':'barred'},{'id':'g2','state':0}]}"))
        .containsExactly(
            Receipt.of("", "g1", UNDELIVERED, "barred"), Receipt.of("", "g2", PASSING, ""));
    assertThatThrownBy(() -> custom.receipts("", "{'events':"))
        .isInstanceOf(BadInputException.class);
  }

  @Test
  void onlyARejectionForOptingOutIsMarkedSo() {
    try (FakeGateway gateway = new FakeGateway()) {
      for (String code : List.of("21610", "21211")) {
        gateway.answer(seen -> FakeGateway.Response.of(400, "{\"code\":" + code + "}"));
        for (Calls calls :
            List.of(Calls.of("twilio"), Calls.of("custom", "when-unsubscribed", "/code=21610"))) {
          assertThat(Transports.sendOne(calls.with("url", gateway.base()).settings()))
              .isInstanceOfSatisfying(
                  SendResult.Rejected.class,
                  rejected -> assertThat(rejected.unsubscribed()).isEqualTo(code.equals("21610")));
        }
      }
    }
  }

  /** Twilio's signature cannot be checked with an API key. */
  static Calls unsigned(String gateway) {
    return gateway.equals("twilio")
        ? Calls.of(
            gateway, "username", "SK1", "url", "http://127.0.0.1:9/Accounts/AC1/Messages.json")
        : Calls.of(gateway);
  }
}
