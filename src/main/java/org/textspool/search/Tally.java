package org.textspool.search;

import static java.util.Objects.requireNonNullElse;

import com.google.i18n.phonenumbers.NumberParseException;
import com.google.i18n.phonenumbers.PhoneNumberUtil;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.textspool.util.JsonText;

/** Lines of the history, counted by all that a report can be divided by. */
final class Tally {
  /** Every time zone's day begins on a quarter of an hour. */
  private static final long QUARTER_SECONDS = 900;

  /** After the country code, so many digits tell apart the countries that share one. */
  private static final int PREFIX_LENGTH = 7;

  private final Map<Key, Amount> amounts = new HashMap<>();
  private final Map<String, String> countries = new HashMap<>();

  /** The gateway and the country are empty where a line has none. */
  record Key(long quarter, String event, String gateway, String country) {
    Instant time() {
      return Instant.ofEpochSecond(quarter * QUARTER_SECONDS);
    }
  }

  void add(HistoryEntry entry) {
    long segments = JsonText.number(entry.json(), "segments");
    add(
        new Key(
            Math.floorDiv(entry.time().getEpochSecond(), QUARTER_SECONDS),
            entry.event(),
            entry.json().getString("gateway", ""),
            countryOf(entry.json().getString("to", ""))),
        new Amount(1, segments, segments == 0 ? 1 : 0));
  }

  void add(Key key, Amount amount) {
    amounts.merge(key, amount, Amount::plus);
  }

  /** Gives what was counted, and starts again at nothing. */
  Map<Key, Amount> take() {
    Map<Key, Amount> taken = new HashMap<>(amounts);
    amounts.clear();
    return taken;
  }

  /**
   * Looked up by a number's start, since checking each whole number would double indexing's cost.
   */
  private String countryOf(String address) {
    if (!address.startsWith("+") || address.length() <= PREFIX_LENGTH) {
      return "";
    }
    int known = address.startsWith("+1") ? PREFIX_LENGTH - 2 : PREFIX_LENGTH;
    return countries.computeIfAbsent(
        address.substring(0, known) + "2".repeat(address.length() - known), Tally::lookUp);
  }

  private static String lookUp(String address) {
    PhoneNumberUtil plans = PhoneNumberUtil.getInstance();
    try {
      var number = plans.parse(address, null);
      String country =
          requireNonNullElse(
              plans.getRegionCodeForNumber(number),
              plans.getRegionCodeForCountryCode(number.getCountryCode()));
      return country.matches("[A-Z]{2}") && !country.equals("ZZ") ? country : "";
    } catch (NumberParseException e) {
      return "";
    }
  }
}
