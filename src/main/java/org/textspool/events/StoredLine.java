package org.textspool.events;

import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;

/** A line as a daily file has it. Its time and word are found without parsing the rest. */
public record StoredLine(String text) {
  /** The earliest time for a torn line, so that it holds up no other. */
  public Instant time() {
    try {
      return Instant.parse(member("time"));
    } catch (DateTimeException e) {
      return Instant.EPOCH;
    }
  }

  /**
   * Whether it is an event of one of these types.
   *
   * @param types none stands for all
   */
  public boolean isAmong(List<String> types) {
    return text.endsWith("}")
        && EventTypes.of(member("event"))
            .filter(type -> types.isEmpty() || types.contains(type))
            .isPresent();
  }

  public String word() {
    return member("event");
  }

  /** Whether it tells what a final receipt said. */
  public boolean isReceipt() {
    return word().equals(EventTypes.DELIVERED) || word().equals(EventTypes.UNDELIVERED);
  }

  private String member(String name) {
    String key = "\"" + name + "\":\"";
    int start = text.indexOf(key) + key.length();
    int end = text.indexOf('"', start);
    return start < key.length() || end < 0 ? "" : text.substring(start, end);
  }
}
