package org.textspool.app;

import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.textspool.search.Filter;
import org.textspool.search.MessageView;
import org.textspool.search.Page;
import org.textspool.spool.Action;
import org.textspool.spool.MessageActions;
import org.textspool.spool.QueueStore;
import org.textspool.spool.StoredMessage;
import org.textspool.util.BadInputException;
import org.textspool.util.JsonText;

/** Acts on the very messages that a person saw, and on none that has since taken their names. */
public final class PickedMessages {
  private final Supplier<Wiring> settings;

  /**
   * One message, as a list gave it.
   *
   * @param name its id, or else the name that it is stored under
   * @param state with the version, only for one that has no id
   */
  public record Pick(String name, @Nullable String state, @Nullable String version) {
    /** Takes {@code id}, or else {@code state}, {@code storedAs} and {@code version}. */
    public static Pick from(JsonValue value) throws BadInputException {
      JsonObject json = value instanceof JsonObject object ? object : JsonValue.EMPTY_JSON_OBJECT;
      String id = JsonText.text(json, "id");
      if (id != null) {
        return new Pick(id, null, null);
      }
      String name = JsonText.text(json, "storedAs");
      String state = JsonText.text(json, "state");
      String version = JsonText.text(json, "version");
      if (name == null || state == null || version == null) {
        throw new BadInputException(
            "each message needs its id, or its state, storedAs and version");
      }
      return new Pick(name, state, version);
    }

    private static Stream<Pick> naming(StoredMessage item) {
      return Stream.concat(
          Stream.ofNullable(item.id()).map(id -> new Pick(id, null, null)),
          Stream.of(
              new Pick(item.name().toString(), item.state().label(), MessageView.versionOf(item))));
    }
  }

  PickedMessages(Supplier<Wiring> settings) {
    this.settings = settings;
  }

  /** One that has changed or gone counts as missed, and the others are dealt with all the same. */
  public Views.Acted act(Action action, Set<Pick> picks, String user) throws IOException {
    if (picks.isEmpty()) {
      return Views.Acted.of(action, 0, List.of(), null);
    }
    Wiring wiring = settings.get();
    Filter named = Filter.named(picks.stream().map(Pick::name).collect(Collectors.toSet()));
    try (QueueStore store = wiring.store();
        MessageActions actions =
            new MessageActions(store, wiring.history(), wiring.time().clock(), user)) {
      List<StoredMessage> items =
          Searches.of(wiring).items(action.appliesTo(), named, Page.ALL).shown().stream()
              .filter(item -> Pick.naming(item).anyMatch(picks::contains))
              .toList();
      List<StoredMessage> done =
          switch (action) {
            case RETRY -> actions.retry(items, null);
            case HOLD -> actions.hold(items);
            case DROP -> actions.drop(items);
          };
      return Views.Acted.of(action, Math.max(picks.size(), items.size()), done, null);
    }
  }
}
