package org.textspool.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Spoils a sample in ways that reach further into a reader than random bytes do. */
final class Damage {
  private static final List<String> PIECES =
      List.of(
          "\n",
          "\r",
          "\"",
          "\\",
          "\\u",
          ":",
          ",",
          ";",
          "{",
          "[",
          "]",
          "=",
          "\0",
          "\uFEFF",
          "99999999999999999999",
          "1e999999999",
          "\nAlphabet: UCS\n",
          "\nAlphabet: GSM\n",
          "\nAlphabet: x\n",
          "\nValidity: 9999 year\n",
          "\nUDH = 0500030A0201\n",
          "\nText01 = D8\n",
          "\n[SMSBackup001]\n",
          "\"sendAt\":\"9999-12-31T23:59:59-18:00\",");

  private Damage() {}

  static byte[] to(String sample, Random random) {
    StringBuilder text = new StringBuilder(sample);
    for (int edits = random.nextInt(4); edits > 0; edits--) {
      int at = random.nextInt(text.length() + 1);
      text.replace(at, at + random.nextInt(3), PIECES.get(random.nextInt(PIECES.size())));
    }
    byte[] bytes = text.toString().getBytes(UTF_8);
    for (int flips = random.nextInt(8) == 0 ? bytes.length : random.nextInt(2);
        flips > 0;
        flips--) {
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
    }
    return random.nextInt(4) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;
  }
}
