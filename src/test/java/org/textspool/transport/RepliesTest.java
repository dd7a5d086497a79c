package org.textspool.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.message.SendResult;

class RepliesTest {
  private static final Map<String, String> RULES =
      Map.of("when-accepted", "200 ~^OK:", "id-at", "~OK:(\\d+)");
  private static final SendResult ACCEPTED = new SendResult.Accepted("8812", null);

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aByteOrderMarkIsNoPartOfTheReply(String charset) throws Exception {
    assertThat(resultOf("", "\uFEFFOK:8812".getBytes(Charset.forName(charset)), RULES))
        .isEqualTo(ACCEPTED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "deflate"})
  void aCompressedReplyIsUnpacked(String encoding) throws Exception {
    assertThat(
            resultOf("Content-Encoding: " + encoding + "\r\n", packed(encoding, "OK:8812"), RULES))
        .isEqualTo(ACCEPTED);
  }

  @Test
  void aReplyThatUnpacksBeyondTheLimitIsInDoubt() throws Exception {
    assertThat(
            resultOf(
                "Content-Encoding: gzip\r\n", packed("gzip", "OK:" + "0".repeat(1_000_000)), RULES))
        .isInstanceOf(SendResult.InDoubt.class);
  }

  @Test
  void aRuleCanPutAReplyInDoubt() throws Exception {
    assertThat(resultOf("", "PENDING".getBytes(UTF_8), Map.of("when-doubt", "200 ~^PENDING")))
        .isInstanceOf(SendResult.InDoubt.class);
  }

  @Test
  void theStartOfAReplyWithoutAnIdIsMaskedBeforeItIsCut() throws Exception {
    String start = "x".repeat(96);
    assertThat(
            resultOf(
                "",
                (start + "s3cret-token and more").getBytes(UTF_8),
                Map.of("token", "s3cret-token")))
        .isEqualTo(new SendResult.Accepted(null, null, start + "*** ..."));
  }

  @ParameterizedTest
  @CsvSource({
    "/a/0/b,1",
    "/a/1/b,''",
    "/a/x,''",
    "/a/-,''",
    "/a/0/b/c,''",
    "/x/y,''",
    "/n,''",
    "/c~1d,e",
    "/,''"
  })
  void aPointerToNothingGivesAnEmptyText(String pointer, String value) {
    assertThat(
            new HttpReply(200, "{\"a\":[{\"b\":1}],\"n\":null,\"c/d\":\"e\"}", true, null)
                .at(pointer))
        .isEqualTo(value);
  }

  private static SendResult resultOf(String headers, byte[] body, Map<String, String> settings)
      throws IOException {
    try (RawServer server =
        new RawServer((socket, head) -> RawServer.reply(socket, headers, body))) {
      Map<String, String> all = new HashMap<>(settings);
      all.put("url", server.url("http"));
      return Transports.sendOne(all);
    }
  }

  private static byte[] packed(String encoding, String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        encoding.equals("gzip") ? new GZIPOutputStream(bytes) : new DeflaterOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
