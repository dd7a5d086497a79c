package org.textspool.events;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.textspool.util.Disk;
import org.textspool.util.JsonText;
import org.textspool.util.Sha256;

/**
 * What a queue stores for one hook. It holds nothing of the hook's URL, secret or command.
 *
 * <p>Guarantee: the hook's first state is synced and never changed. The current one is replaced by
 * a rename, and if a power cut spoils it the first stands in, so events are repeated and none is
 * missed.
 *
 * @param state the queue's folder of records
 */
public record HookFolder(Path state, String name) {
  private static final String HOOKS = "hooks";

  /** The hooks that the queue keeps events for. */
  public static List<HookFolder> allIn(Path state) throws IOException {
    return Disk.list(state.resolve(HOOKS)).stream()
        .map(folder -> new HookFolder(state, String.valueOf(folder.getFileName())))
        .filter(hook -> Files.exists(hook.first()))
        .toList();
  }

  public Path path() {
    return state.resolve(HOOKS).resolve(name);
  }

  /** Starts a new hook at the present, and leaves a known one as it is. */
  public void register(List<String> types) throws IOException {
    if (JsonText.read(first()).isEmpty()) {
      Files.createDirectories(path());
      Disk.replace(
          first(), new HookState(Follower.present(state), types, List.of(), null).toJson());
      Disk.sync(first());
      Disk.sync(path());
    }
  }

  public HookState load() throws IOException {
    Optional<JsonObject> current = JsonText.read(current());
    return (current.isPresent() ? current : JsonText.read(first()))
        .filter(json -> json.containsKey("cursor"))
        .map(HookState::from)
        .orElseGet(() -> new HookState(Map.of(), List.of(), List.of(), null));
  }

  public void save(HookState reached) throws IOException {
    Disk.replace(current(), reached.toJson());
  }

  /** Keeps an event that the hook will never take, for a person. */
  public void setAside(String eventId, JsonObject event, String reason) throws IOException {
    append(
        setAsideFile(),
        JsonText.line(
            json -> json.write("id", eventId).write("reason", reason).write("event", event)));
  }

  public Path setAsideFile() {
    return path().resolve("set-aside.jsonl");
  }

  /** Lists the days whose events were deleted before the hook had them. */
  Path lostFile() {
    return path().resolve("lost");
  }

  void noteLost(LocalDate day) throws IOException {
    append(lostFile(), day.toString());
  }

  /** Whether a daily file has an event that the hook wants and has not read. */
  boolean isOwed(Path file) throws IOException {
    HookState reached = load();
    FileTail tail =
        new FileTail(file, reached.cursor().getOrDefault(state.relativize(file).toString(), 0L));
    tail.look();
    while (tail.peek() != null) {
      if (tail.take().isAmong(reached.types())) {
        return true;
      }
    }
    return false;
  }

  static long countDistinctLines(Path file) throws IOException {
    try (Stream<String> lines = Files.lines(file, ISO_8859_1)) {
      return lines.mapToLong(Sha256::firstLong).distinct().count();
    } catch (NoSuchFileException e) {
      return 0;
    }
  }

  private static void append(Path file, String line) throws IOException {
    Files.writeString(
        file,
        line + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND,
        StandardOpenOption.SYNC);
  }

  private Path first() {
    return path().resolve("first.json");
  }

  private Path current() {
    return path().resolve("state.json");
  }
}
