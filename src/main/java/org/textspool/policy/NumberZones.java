package org.textspool.policy;

import com.google.i18n.phonenumbers.NumberParseException;
import com.google.i18n.phonenumbers.PhoneNumberToTimeZonesMapper;
import com.google.i18n.phonenumbers.PhoneNumberUtil;
import com.google.i18n.phonenumbers.Phonenumber.PhoneNumber;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import org.textspool.message.Recipient;

/** Where a number's owner may be. A class of its own, so that its tables are read only if asked. */
final class NumberZones {
  private static final PhoneNumberToTimeZonesMapper MAPPER =
      PhoneNumberToTimeZonesMapper.getInstance();
  private static final Set<String> KNOWN = ZoneId.getAvailableZoneIds();

  private NumberZones() {}

  /** Empty for a short code, or a number that belongs to no country. */
  static List<ZoneId> of(String address) {
    PhoneNumber number;
    try {
      number = PhoneNumberUtil.getInstance().parse(Recipient.keyOf(address), null);
    } catch (NumberParseException e) {
      return List.of();
    }
    List<String> names = MAPPER.getTimeZonesForNumber(number);
    if (names.contains(PhoneNumberToTimeZonesMapper.getUnknownTimeZone())) {
      // A range that is newer than the tables still has its prefix.
      names = MAPPER.getTimeZonesForGeographicalNumber(number);
    }
    return names.stream().filter(KNOWN::contains).map(ZoneId::of).toList();
  }
}
