package org.textspool.format;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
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

  @Test
  void alertsThatAreLeftOutMayStillFire() throws Exception {
    String rest =
        "'truncatedAlerts':5,'commonLabels':{'alertname':'Ping'},'alerts':["
            + alert("resolved", "a", "Down")
            + "]}";

    assertThat(parsed("{'status':'firing'," + rest).text(null)).isEqualTo("FIRING (5) Ping");
    assertThat(parsed("{'status':'resolved'," + rest).text(null))
        .isEqualTo("RESOLVED (5 more may still fire) Ping on a: Down");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{status} {alertname} on {labels.instance}: {summary}",
        "{status} {alertname} ({labels.instance}): {summary}",
        "{labels.instance}: {status} {alertname}: {summary}",
        "{status} {alertname}: {summary} - {labels.instance}",
        ""
      })
  void aMissingLabelLeavesNoHole(String template) throws Exception {
    assertThat(of(alert("firing", "", "Disk on <no value> is full")).text(template))
        .isEqualTo("FIRING Ping: Disk is full");
  }

  @Test
  void oneUrgentAlertMakesItsGroupUrgentAndIsNamedFirst() throws Exception {
    String mild = "{'labels':{'alertname':'Slow','severity':'Warning'}}";
    AlertText both = of(mild, "{'labels':{'alertname':'Fire','severity':'page'}}");

    assertThat(of(mild).priority()).isEqualTo("normal");
    assertThat(both.priority()).isEqualTo("high");
    assertThat(both.text(null)).isEqualTo("FIRING (2) Fire, Slow");
  }

  private static AlertText parsed(String json) throws BadInputException {
    return new AlertText(JsonText.parse(json.replace('\'', '"')).orElseThrow());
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
