package org.textspool.message;

import jakarta.json.stream.JsonGenerator;
import java.time.Instant;

/**
 * An entry of textspool's own opt-out list, or the change that ended one.
 *
 * @param number as {@link Recipient#address} has it
 * @param source one of the constants here
 * @param by the operator, or the gateway that the news came through
 */
public record OptOut(String number, Instant since, String source, String reason, String by) {
  public static final String STOP = "stop";
  public static final String START = "start";
  public static final String GATEWAY = "gateway";
  public static final String OPERATOR = "operator";
  public static final int LONGEST_REASON = 500;

  /** In the order in which JSON-B writes them. */
  public void writeTo(JsonGenerator json) {
    json.write("by", by).write("number", number).write("reason", reason);
    json.write("since", since.toString()).write("source", source);
  }
}
