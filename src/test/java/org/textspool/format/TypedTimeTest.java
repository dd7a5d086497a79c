package org.textspool.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypedTimeTest {
  private static final ZoneId LONDON = ZoneId.of("Europe/London");

  /** The clocks go forward that night. */
  private static final Instant NOW = Instant.parse("2027-03-27T18:00:20Z");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "19:30||2027-03-27T19:30:00Z",
        "18:00||2027-03-27T18:00:00Z",
        "09:00||2027-03-28T08:00:00Z",
        "Tomorrow 9:00||2027-03-28T08:00:00Z",
        "tomorrow at 12am||2027-03-28T00:00:00Z",
        "2027-03-28 08:00:00+01||2027-03-28T07:00:00Z",
        "2027-03-28 08:00:00.25 -0530||2027-03-28T13:30:00.25Z",
        "2027-03-28T08:00+02:00[Europe/Paris]||2027-03-28T06:00:00Z",
        "2027/3/28 08:00 UTC||2027-03-28T08:00:00Z",
        "01.02.2028 09:00|DMY|2028-02-01T09:00:00Z",
        "3/4/27 9:00|MDY|2027-03-04T09:00:00Z",
        "30.12.27 09.30|DMY|2027-12-30T09:30:00Z",
        "19.30||2027-03-27T19:30:00Z",
        "tomorrow 9.15pm||2027-03-28T20:15:00Z",
        "04-Mar-2028 09:00||2028-03-04T09:00:00Z",
        "4-MAR-28 9.00|MDY|2028-03-04T09:00:00Z",
        "Saturday, March 4th, 2028 at 9am||2028-03-04T09:00:00Z",
        "Mar 4 28 09:00||2028-03-04T09:00:00Z",
        "2028-Sept-04 09:00 UTC||2028-09-04T09:00:00Z",
        "Di., 7. März 2028 um 9.00 Uhr||2028-03-07T09:00:00Z",
        "1er févr. 2028 09:00||2028-02-01T09:00:00Z",
        "4 de enero de 2028 09:00||2028-01-04T09:00:00Z",
        "1/2/2028, 2:30\u202fPM|MDY|2028-01-02T14:30:00Z"
      })
  void aTimeIsReadAsItsWriterMeantIt(String typed, TypedTime.DateOrder order, Instant meant)
      throws Exception {
    assertThat(new TypedTime(LONDON, order, NOW).moment(typed)).isEqualTo(meant);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "01/02/2028 09:00||--date-order",
        "27/12/2027 09:00|MDY|month 27",
        "01/02/28 09:00||--date-order",
        "28-02-01 09:00|DMY|would be in 2001",
        "4 March 09:00||write it like",
        "March 2028 09:00||write it like",
        "4 jui 2028 09:00||write it like",
        "Friday 4 March 2028 09:00||is a Saturday",
        "30 Feb 2028 09:00||does not exist",
        "2028-02-01 0.25||write it like",
        "tomorrow||time of day",
        "2028-02-01||time of day",
        "25:00||write it like",
        "13pm||write it like"
      })
  void whatCouldBeMisreadIsRefusedWithTheCure(
      String typed, TypedTime.DateOrder order, String cure) {
    assertThatThrownBy(() -> new TypedTime(LONDON, order, NOW).moment(typed))
        .hasMessageContaining(cure);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tomorrow 09:00", "09:00", "now"})
  void aFileCannotDependOnWhenItIsRead(String typed) {
    assertThatThrownBy(() -> TypedTime.inFile(LONDON).moment(typed))
        .hasMessageContaining("write the date");
  }

  @ParameterizedTest
  @CsvSource({
    "yesterday,2027-03-26T00:00:00Z",
    "19:00,2027-03-26T19:00:00Z",
    "2026-07-01,2026-06-30T23:00:00Z"
  })
  void aPeriodBeginsInThePast(String typed, Instant meant) throws Exception {
    assertThat(new TypedTime(LONDON, null, NOW).since(typed)).isEqualTo(meant);
  }
}
