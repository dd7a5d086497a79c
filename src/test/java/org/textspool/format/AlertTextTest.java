package org.textspool.format;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.textspool.message.Segments;
import org.textspool.util.BadInputException;
import org.textspool.util.JsonText;

class AlertTextTest {
  @Test
  void aGroupCountsWhatStillFiresAndNamesItsHosts() throws Exception {
    assertThat(
            of(
                    alert("firing", "a", "Down"),
                    alert("resolved", "b", "Down"),
                    alert("firing", "c", "Down"))
                .text(null))
        .isEqualTo("FIRING (2) Ping: Down - a, c");
  }

  @Test
  void aLongOrDirtySummaryIsCutToTwoSegments() throws Exception {
    String text = of(alert("firing", "a", "\\u001b\\ud83d line\\n" + "😍".repeat(900))).text(null);
    assertThat(text).startsWith("FIRING Ping on a: line 😍").endsWith("😍...");
    assertThat(Segments.of(text).count()).isEqualTo(2);
  }

  @Test
  void aTemplateIsFilledOnceAndAnEmptyResultGivesWay() throws Exception {
    AlertText alert = of(alert("firing", "a", "$1 {status}"));
    assertThat(alert.text("{title}: {summary}")).isEqualTo("From Grafana: $1 {status}");
    assertThat(alert.text("{labels.none}")).isEqualTo(alert.text(null));
  }

  @Test
  void aNotificationIsTheSameUntilAnAlertBeginsOrEnds() throws Exception {
    String first = of(alert("firing", "a", "91%"), alert("firing", "b", "")).identity();
    assertThat(of(alert("firing", "b", ""), alert("firing", "a", "92%")).identity())
        .isEqualTo(first);
    assertThat(of(alert("firing", "a", "91%"), alert("resolved", "b", "")).identity())
        .isNotEqualTo(first);
  }

  private static String alert(String status, String host, String summary) {
    return "{'status':'%s','labels':{'alertname':'Ping','instance':'%s'},'annotations':{'summary':'%s'}}"
        .formatted(status, host, summary);
  }

  private static AlertText of(String... alerts) throws BadInputException {
    return new AlertText(
        JsonText.parse(
                ("{'title':'From Grafana','alerts':[" + String.join(",", alerts) + "]}")
                    .replace('\'', '"'))
            .orElseThrow());
  }
}
