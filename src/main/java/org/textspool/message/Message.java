package org.textspool.message;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One text for one recipient.
 *
 * @param from the sender, where the message names its own
 * @param ref the producer's own reference
 * @param gateway the name of a configured gateway, never a host
 * @param fit how the text came from the one in the file
 * @param notices a few printable lines on what was passed over in its file, worded alike for all
 *     files with the same flaw
 */
public record Message(
    Recipient to,
    String text,
    @Nullable String from,
    boolean flash,
    Schedule schedule,
    @Nullable String ref,
    @Nullable String gateway,
    List<String> notices,
    Options options,
    TextFit fit) {

  /**
   * What only textspool's own format can say.
   *
   * @param dedupKey the producer's name for the message, which with the recipient makes it unique
   * @param alertKey names the alert whose state the text tells
   * @param cut a text that is too long for its gateway is to be cut, and not failed
   * @param transliterate null to go by the setting
   * @param team empty for none
   * @param fields values for a custom gateway's placeholders
   */
  public record Options(
      @Nullable String dedupKey,
      @Nullable String alertKey,
      boolean cut,
      @Nullable Transliteration transliterate,
      String team,
      Map<String, String> fields) {
    public static final Options NONE = new Options(null, null, false, null, Teams.NONE, Map.of());

    public Options {
      fields = Map.copyOf(fields);
    }
  }

  public Message {
    notices = List.copyOf(notices);
  }

  public static Message of(Recipient to, String text) {
    return of(to, text, null, false, Schedule.ANY_TIME);
  }

  public static Message of(
      Recipient to, String text, @Nullable String from, boolean flash, Schedule schedule) {
    return new Message(
        to, text, from, flash, schedule, null, null, List.of(), Options.NONE, TextFit.NONE);
  }

  public @Nullable String dedupKey() {
    return options.dedupKey();
  }

  public String team() {
    return options.team();
  }

  public Message addressedTo(Recipient other) {
    return new Message(other, text, from, flash, schedule, ref, gateway, notices, options, fit);
  }

  public Message saying(String other) {
    return new Message(to, other, from, flash, schedule, ref, gateway, notices, options, fit);
  }

  /** The same message with its text made to fit. */
  public Message fitted(TextFit how) {
    return how.equals(TextFit.NONE)
        ? this
        : new Message(
            to, how.applyTo(text), from, flash, schedule, ref, gateway, notices, options, how);
  }
}
