package org.textspool.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.textspool.transport.Calls.TOKEN;

import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.settings.Settings;
import org.textspool.transport.builtin.Twilio;

class SignaturesTest {
  private static final String DELIVERED =
      "To=%2B447700900123&MessageStatus=delivered&MessageSid=SM1&From=%2B12025550100";
  private static final String REPLY =
      "To=%2B12025550100&ToCity=&MessageSid=SM2&From=%2B447700900123&Body=Arr%C3%AAt+%26+1%2B1";

  @ParameterizedTest
  @CsvSource({
    "https://sms.example/receipt, id=m1, " + DELIVERED + ", JxWP85QuXb822B/srjhcTHdop9I=",
    "https://sms.example/receipt, id=m1, " + DELIVERED + ", OvU3Hh7TWK+0tc/3S6XSlh9nNrU=",
    "https://sms.example:443/receipt, id=m1, " + DELIVERED + ", JxWP85QuXb822B/srjhcTHdop9I=",
    "https://sms.example/incoming, '', " + REPLY + ", zeNLVg12w09NHBwoWY7Z0+GspwU="
  })
  void twilioSignsTheUrlAndEveryField(String url, String query, String body, String signature)
      throws Exception {
    Twilio twilio = new Twilio(new Account("default", Settings.of(Calls.of("twilio").settings())));
    Call.Head head = Calls.head(url, query, "X-Twilio-Signature", signature);
    assertThat(twilio.signatureFault(new Call(head, body.getBytes(UTF_8)))).isEmpty();
    assertThat(twilio.signatureFault(new Call(head, (body + "&Extra=").getBytes(UTF_8))))
        .isPresent();
    Call.Head moved = Calls.head(url, "id=m2", "X-Twilio-Signature", signature);
    assertThat(twilio.signatureFault(new Call(moved, body.getBytes(UTF_8)))).isPresent();
  }

  @Test
  void theSecretAloneIsNotEnoughWhereThereIsAKey() {
    for (Calls calls :
        List.of(
            Calls.of("twilio"),
            Calls.of("vonage", "signing-secret", "key"),
            Calls.of("android", "signing-secret", "key"),
            ReceiptsTest.unsigned("twilio").with("signing-secret", "key"))) {
      assertThatThrownBy(() -> calls.admit(TOKEN, DELIVERED))
          .isInstanceOf(ForgedCallException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "7f74d2d0ded666f0c51de94b7bfe5df4",
        "08B9C71AD8E8E748B3F92D97D635EFDF998E8D48D6402EFC6D501F8696A3722D"
      })
  void vonageSignsItsFieldsByEitherMethod(String signature) throws Exception {
    Calls vonage = Calls.of("vonage", "signing-secret", "test-secret");
    String fields =
        "client-ref=a%26b%3Dc&err-code=0&messageId=0A01&msisdn=447700900123&nonce=n1&status=delivered"
            + "&timestamp=1800000000&sig="
            + signature;
    assertThat(vonage.receipt(fields, "").id()).isEqualTo("a&b=c");
    assertThat(vonage.receipt("", fields + "&price=").id()).isEqualTo("a&b=c");
    assertThatThrownBy(() -> vonage.receipt(fields, "status=failed"))
        .isInstanceOf(ForgedCallException.class);
  }

  @Test
  void androidSignsTheBodyAndATimeThatMustBeRecent() throws Exception {
    Calls android = Calls.of("android", "signing-secret", "test-key");
    String body = "{\"event\":\"sms:delivered\",\"id\":\"e1\",\"payload\":{\"messageId\":\"m1\"}}";
    String[] signed = {
      "X-Timestamp",
      "1800000000",
      "X-Signature",
      "59f5245ac6f744c8c8a47df50109273fa4b104adc78f580f669c277480543f24"
    };
    assertThat(android.admit(TOKEN, body, signed).text("id")).isEqualTo("e1");
    assertThatThrownBy(() -> android.admit(TOKEN, body.replace("m1", "m2"), signed))
        .hasMessageContaining("X-Signature");
    String old = "1799999699";
    String signature =
        HexFormat.of()
            .formatHex(Signatures.hmac("HmacSHA256", "test-key", (body + old).getBytes(UTF_8)));
    assertThatThrownBy(
            () -> android.admit(TOKEN, body, "X-Timestamp", old, "X-Signature", signature))
        .hasMessageContaining("five minutes");
  }
}
