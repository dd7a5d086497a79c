package org.textspool.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.textspool.message.MessageIds;
import org.textspool.message.Receipt;
import org.textspool.message.Receipt.State;
import org.textspool.testing.FakeGateway;

class LookUpTest {
  private final FakeGateway gateway = new FakeGateway();

  @AfterEach
  void stop() {
    gateway.close();
  }

  private List<Receipt> ask(String name, int status, String reply, MessageIds... messages)
      throws IOException {
    gateway.answer(seen -> FakeGateway.Response.of(status, reply.replace('\'', '"')));
    try (Transport transport = Calls.of(name, "url", gateway.base()).transport()) {
      return transport.lookUp(List.of(messages));
    }
  }

  private List<String> asked() {
    return gateway.requests().stream().map(seen -> seen.method() + " " + seen.uri()).toList();
  }

  @Test
  void twilioIsAskedOnlyByItsOwnId() throws IOException {
    String reply =
        "{'sid':'SM1','status':'undelivered','error_code':30003,'error_message':'Unreachable'}";
    assertThat(ask("twilio", 200, reply, new MessageIds("m0", null), new MessageIds("m1", "SM1")))
        .containsExactly(
            Receipt.of("m1", "SM1", State.UNDELIVERED, "undelivered 30003 Unreachable"));
    assertThat(asked()).containsExactly("GET /2010-04-01/Accounts/AC-user/Messages/SM1.json");
    assertThat(gateway.requests().get(0).header("Authorization"))
        .isEqualTo(Request.basic("AC-user", "test-token"));
  }

  @Test
  void infobipsLogsAreAskedForSeveralOfOurIdsAndOthersAreIgnored() throws IOException {
    String log = "{'messageId':'%s','status':{'groupId':1,'id':3,'name':'PENDING'}}";
    String reply = "{'results':[" + log.formatted("m2") + "," + log.formatted("other") + "]}";
    assertThat(ask("infobip", 200, reply, new MessageIds("m1", null), new MessageIds("m2", null)))
        .containsExactly(Receipt.of("m2", "m2", State.PASSING, "PENDING"));
    assertThat(asked()).containsExactly("GET /sms/3/logs?messageId=m1%2Cm2");
  }

  @Test
  void androidIsAskedByOurIdAndAnUnknownOneProvesNothing() throws IOException {
    MessageIds lost = new MessageIds("m1", null);
    assertThat(
            ask("android", 200, "{'state':'Failed','recipients':[{'error':'No service'}]}", lost))
        .containsExactly(Receipt.of("m1", "m1", State.UNDELIVERED, "Failed No service"));
    assertThat(ask("android", 404, "", lost)).isEmpty();
    assertThat(asked()).containsOnly("GET /message/m1");
  }

  @Test
  void anUnusableAnswerIsAnErrorWithoutSecrets() {
    MessageIds lost = new MessageIds("m1", null);
    assertThatThrownBy(() -> ask("android", 401, "bad test-token", lost))
        .hasMessage("HTTP 401: bad ***");
    assertThatThrownBy(() -> ask("android", 200, "<html>Log in</html>", lost))
        .isInstanceOf(IOException.class);
    assertThatThrownBy(() -> ask("android", 0, "", lost)).isInstanceOf(IOException.class);
  }

  @Test
  void theOthersAreNeverAsked() throws IOException {
    for (String name : List.of("kannel", "vonage", "jasmin", "custom")) {
      assertThat(ask(name, 200, "{}", new MessageIds("m1", "g1"))).isEmpty();
      assertThat(Calls.of(name).transport().twoWay().canLookUp()).isFalse();
    }
    assertThat(asked()).isEmpty();
  }
}
