package org.textspool.events;

import jakarta.json.JsonObject;
import jakarta.json.stream.JsonGenerator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;

/**
 * How far receipts have been turned into events.
 *
 * @param cursor in the history and the receipts
 * @param toldFrom where the history ended then: its later events are not in the stored state yet
 * @param counts of the events so far, by gateway and then by word
 */
public record DeliveryProgress(
    Map<String, Long> cursor, Map<String, Long> toldFrom, Map<String, Map<String, Long>> counts) {

  public static Path folderIn(Path state) {
    return state.resolve("deliveries");
  }

  public static Optional<DeliveryProgress> read(Path state) throws IOException {
    return JsonText.read(fileIn(state)).map(DeliveryProgress::from);
  }

  public void save(Path state) throws IOException {
    Disk.replace(
        fileIn(state),
        JsonText.line(
            json -> {
              write(json, "cursor", cursor);
              write(json, "toldFrom", toldFrom);
              json.writeStartObject("counts");
              counts.forEach((gateway, byWord) -> write(json, gateway, byWord));
              json.writeEnd();
            }));
    Disk.sync(fileIn(state));
  }

  private static Path fileIn(Path state) {
    return folderIn(state).resolve("progress.json");
  }

  private static DeliveryProgress from(JsonObject json) {
    Map<String, Map<String, Long>> counts = new HashMap<>();
    json.getJsonObject("counts")
        .forEach((gateway, byWord) -> counts.put(gateway, numbers(byWord.asJsonObject())));
    return new DeliveryProgress(
        numbers(json.getJsonObject("cursor")), numbers(json.getJsonObject("toldFrom")), counts);
  }

  private static Map<String, Long> numbers(JsonObject json) {
    Map<String, Long> numbers = new HashMap<>();
    json.keySet().forEach(name -> numbers.put(name, JsonText.number(json, name)));
    return numbers;
  }

  private static void write(JsonGenerator json, String name, Map<String, Long> numbers) {
    json.writeStartObject(name);
    numbers.forEach((key, number) -> json.write(key, number.longValue()));
    json.writeEnd();
  }
}
