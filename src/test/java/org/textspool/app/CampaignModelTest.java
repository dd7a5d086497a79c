package org.textspool.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.textspool.format.FormatSettings;
import org.textspool.spool.QueueLayout;
import org.textspool.testing.FakeGateway;
import org.textspool.testing.FakeGateway.Response;
import org.textspool.testing.FaultyFileSystem;
import org.textspool.testing.Scene;
import org.textspool.util.BadInputException;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/**
 * A sheet is edited and replaced at seeded moments: between runs, while a request is in flight, and
 * cut off at any file operation. A model that knows only the sheets and the gateway's answers says
 * what may go. A text is its booking, its recipient and a version, with blanks between them.
 */
class CampaignModelTest extends Scene {
  private static final List<Response> MOODS =
      List.of(
          Response.CUT,
          Response.of(503, "later"),
          Response.of(429, "slow"),
          Response.of(400, "no"));

  private final Map<Integer, String> sheet = new TreeMap<>();

  /** The texts of the last sheet that was taken whole, and of those that were cut off since. */
  private final Set<String> allowed = new HashSet<>();

  /** By booking and recipient, the id of the message that may have arrived. */
  private final Map<String, String> got = new HashMap<>();

  private final Set<String> accepted = new HashSet<>();
  private final List<String> faults = new CopyOnWriteArrayList<>();
  private Random random;
  private boolean keyed;
  private int stepsLeft;

  @ParameterizedTest
  @CsvSource({
    "1, true, hold, false",
    "2, false, resend, false",
    "3, true, resend, true",
    "4, false, reroute, true"
  })
  void whatGoesIsWhatTheSheetSaysAndGoesOnce(long seed, boolean keys, String policy, String ordered)
      throws Exception {
    random = new Random(Long.getLong("seed", 0) * 100 + seed);
    keyed = keys;
    drainer.set("in-doubt", policy).set("ordered", ordered).set("history", "off");
    drainer.set("retry-for", "300d").set("dedup-for", "300d").set("give-up-after", "1s");
    drainer.set("gateway.other.url", gateway.url()).set("fallback", "other");
    gateway.answer(this::answer);
    editAndReplace(false);
    for (int step = 0; step < 40; step++) {
      step();
    }
    editAndReplace(false);
    checkUnsent();
    gateway.answer(request -> note(request, Response.OK));
    for (int day = 0; day < 20 && !queue.waiting().isEmpty(); day++) {
      drainer.clock.advance("1d");
      drainer.run();
    }
    Set<String> reached = new HashSet<>(got.keySet());
    textsIn("failed").forEach(text -> reached.add(rowOf(text)));
    assertThat(faults).isEmpty();
    assertThat(reached).containsAll(sheet.values().stream().map(CampaignModelTest::rowOf).toList());
    assertThat(accepted).hasSizeGreaterThan(5);
  }

  private void step() throws Exception {
    int deed = random.nextInt(12);
    if (deed < 4) {
      editAndReplace(false);
      checkUnsent();
    } else if (deed < 7) {
      editAndReplace(true);
    } else if (deed < 10) {
      drainer.clock.advance("1h");
      drainer.run();
    } else if (deed == 10) {
      drainer.actions().takeBack("c", "me");
    } else if (!queue.failed().isEmpty()) {
      cli.run(on("retry"), "--failed").expect(0);
    }
  }

  private Response answer(FakeGateway.Seen request) {
    Response response =
        note(request, random.nextInt(3) == 0 ? MOODS.get(random.nextInt(4)) : Response.OK);
    try {
      if (random.nextInt(3) == 0) {
        edit(Integer.parseInt(request.text().split(" ", -1)[0]));
        editAndReplace(false);
      }
    } catch (IOException | BadInputException | RuntimeException e) {
      faults.add(e.toString());
    }
    return response;
  }

  private synchronized Response note(FakeGateway.Seen request, Response response) {
    String row = rowOf(request.text());
    String id = request.header("Idempotency-Key");
    if (!allowed.contains(request.text())) {
      faults.add("not in the sheet: " + request.text());
    }
    if (accepted.contains(row) || !got.getOrDefault(row, id).equals(id)) {
      faults.add("sent again: " + request.text());
    }
    if (response.equals(Response.OK) || response.equals(Response.CUT)) {
      got.put(row, id);
    }
    if (response.equals(Response.OK)) {
      accepted.add(row);
    }
    return response;
  }

  /** Cancels the booking, books it anew, or changes its text or its number. */
  private void edit(int booking) {
    if (random.nextInt(4) == 0) {
      sheet.remove(booking);
    } else {
      String to = "+12025550" + (100 + 2 * booking + random.nextInt(4) / 3);
      sheet.put(booking, booking + " " + to + " " + random.nextInt(9));
    }
  }

  private synchronized void editAndReplace(boolean cutOff) throws IOException, BadInputException {
    random.ints(3, 0, 45).forEach(this::edit);
    StringBuilder csv = new StringBuilder("id,to,text,sendAt\n");
    sheet.forEach(
        (booking, text) ->
            csv.append(booking + "," + text.split(" ", -1)[1] + "," + text + ",")
                .append(text.endsWith("0") ? "now\n" : "\n"));
    Map<String, List<String>> query =
        new HashMap<>(Map.of("replace", List.of("c"), "yes", List.of("true")));
    query.putAll(keyed ? Map.of("dedup-key", List.of("{id}")) : Map.of());
    stepsLeft = cutOff ? random.nextInt(45) : Integer.MAX_VALUE;
    allowed.addAll(sheet.values());
    try {
      uploads().queue(csv.toString().getBytes(UTF_8), query, "me");
      allowed.retainAll(sheet.values());
    } catch (IOException e) {
      assertThat(stepsLeft).as(e.toString()).isNegative();
    }
  }

  private void checkUnsent() throws IOException {
    List<String> unsent = new ArrayList<>(textsIn("."));
    unsent.addAll(textsIn("failed"));
    unsent.addAll(textsIn("held"));
    assertThat(sheet.values()).containsAll(unsent);
    assertThat(unsent.stream().filter(text -> !got.containsKey(rowOf(text))))
        .containsExactlyInAnyOrderElementsOf(
            sheet.values().stream().filter(text -> !got.containsKey(rowOf(text))).toList());
  }

  private List<String> textsIn(String place) throws IOException {
    List<String> texts = new ArrayList<>();
    for (Path file : Disk.list(queue.root().resolve(place))) {
      if (file.toString().endsWith(".json")) {
        texts.add(JsonText.read(file).orElseThrow().getString("text"));
      }
    }
    return texts;
  }

  /** The real use case, whose files stop being written once the steps are used up. */
  private Uploads uploads() throws IOException {
    Wiring wiring = drainer.wiring();
    UseCases cases = new UseCases(wiring);
    FaultyFileSystem disk =
        new FaultyFileSystem(
            () -> {
              if (--stepsLeft < 0) {
                throw new IOException("cut off");
              }
            });
    RequestEnqueuer files =
        new RequestEnqueuer(
            new QueueLayout(disk.wrap(queue.root())), wiring.openStore()::database, drainer.clock);
    CampaignService campaigns =
        new CampaignService(
            cases::campaigns,
            () -> new CampaignWriter(cases.actions().actions(), cases.campaigns(), files));
    IntakeCheck intake = cases.intakeCheck();
    return new Uploads(
        new ImportService(
            queue.root(),
            new FormatSettings(wiring.settings()),
            intake,
            drainer.clock,
            id -> {},
            campaigns),
        UTF_8,
        "");
  }

  private static String rowOf(String text) {
    return text.substring(0, text.lastIndexOf(' '));
  }
}
