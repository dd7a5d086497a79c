package org.textspool.app;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.textspool.app.RefusedException.Rule;
import org.textspool.group.Membership;
import org.textspool.search.CampaignQueries;
import org.textspool.search.Filter;
import org.textspool.search.MessageFiles;
import org.textspool.search.MessageState;
import org.textspool.search.StoredMessage;
import org.textspool.settings.Settings;
import org.textspool.spool.ImportId;
import org.textspool.spool.Imports;
import org.textspool.spool.Splitter;
import org.textspool.store.Campaigns;
import org.textspool.util.BadInputException;

/** Chooses the messages that a person wants retried, held or dropped, and has that done. */
public record ActionService(SearchService searching, MessageActions actions, Settings settings) {
  /** Nothing changes unless every name is found. */
  public Views.Acted act(ActionRequest request) throws IOException, BadInputException {
    Action action = request.action();
    Selection selection = request.selection();
    if (selection.isEmpty() && !request.all()) {
      throw new RefusedException(Rule.NOTHING_CHOSEN, "say which messages: by name, by a filter");
    }
    Filter filter = searching.filterOf(selection);
    String gateway = request.gateway() == null ? null : gatewayNamed(request.gateway());
    List<StoredMessage> chosen;
    do {
      chosen =
          find(selection.statesAmong(action.appliesTo()), filter).stream()
              .filter(action::suits)
              .toList();
    } while (split(chosen, filter, action));
    Optional<String> missing = filter.firstNameMissingFrom(chosen);
    if (missing.isPresent()) {
      throw new RefusedException(
          Rule.NAME_NOT_AMONG_CHOSEN,
          (action == Action.MARK_SENT
                  ? "no message is in doubt"
                  : "there is nothing to " + action.label())
              + " under the name "
              + missing.get());
    }
    confirm(request, chosen.size());
    return Views.Acted.of(
        action, chosen.size(), actions.apply(action, chosen, gateway, request.user()), gateway);
  }

  /**
   * Acts on the very messages that a person saw, and on none that has since taken their names. One
   * that has changed or gone counts as missed, and the others are dealt with all the same.
   */
  public Views.Acted act(Action action, List<MessageRef> picks, String user) throws IOException {
    if (picks.isEmpty()) {
      return Views.Acted.of(action, 0, List.of(), null);
    }
    Filter named = Filter.named(picks.stream().map(MessageRef::name).collect(Collectors.toSet()));
    Map<String, List<StoredMessage>> byName = new HashMap<>();
    for (StoredMessage item : find(MessageState.all(), named)) {
      for (String name : Set.copyOf(List.of(item.rowId(), item.name().toString()))) {
        byName.computeIfAbsent(name, key -> new ArrayList<>()).add(item);
      }
    }
    Map<StoredMessage, Integer> chosen = new LinkedHashMap<>();
    List<Views.Skipped> skipped = new ArrayList<>();
    for (int i = 0; i < picks.size(); i++) {
      int index = i;
      MessageRef pick = picks.get(i);
      List<StoredMessage> present = byName.getOrDefault(pick.name(), List.of());
      present.stream()
          .filter(item -> pick.changeIn(item).isEmpty())
          .filter(item -> action.appliesTo().contains(item.state()) && action.suits(item))
          .findFirst()
          .ifPresentOrElse(
              item -> chosen.put(item, index),
              () -> skipped.add(new Views.Skipped(index, whyNot(pick, present))));
    }
    List<StoredMessage> done = actions.apply(action, List.copyOf(chosen.keySet()), null, user);
    done.forEach(chosen::remove);
    chosen
        .values()
        .forEach(
            index ->
                skipped.add(new Views.Skipped(index, "a run or another person got to it first")));
    return Views.Acted.of(action, done.size() + skipped.size(), done, null).with(skipped);
  }

  private static String whyNot(MessageRef pick, List<StoredMessage> present) {
    return present.isEmpty()
        ? "it has left the queue"
        : pick.changeIn(present.get(0)).orElse("its state does not allow that");
  }

  /** Drops one message, or says why it is too late. */
  public Views.Acted cancel(String id, String user) throws IOException {
    Views.Acted acted = act(Action.DROP, List.of(new MessageRef(id, null, null, null)), user);
    if (acted.done() == 0) {
      throw new RefusedException(
          Rule.TOO_LATE, "the message cannot be cancelled: it is " + searching.show(id).state());
    }
    return acted;
  }

  /**
   * Drops the import's messages that the request chooses, so that they can be imported anew. One
   * that may have arrived is dropped too, but still counts as sent.
   */
  public Views.Acted takeBack(String typedId, ActionRequest request)
      throws IOException, BadInputException {
    CampaignQueries known = new CampaignQueries(searching.search());
    Optional<ImportId> campaign = known.find(typedId.strip()).map(Campaigns.Campaign::id);
    ImportId plain =
        ImportId.parse(typedId).filter(new Imports(actions.layout().root())::knows).orElse(null);
    Optional<ImportId> own =
        Optional.ofNullable(plain != null && known.isOwn(plain) ? plain : null);
    ImportId id =
        campaign
            .or(() -> own)
            .orElseThrow(
                () ->
                    new BadInputException(
                        "this queue has no import "
                            + BadInputException.quoted(typedId)
                            + ": give an id or a name that 'imports' lists"));
    Selection selection = request.selection();
    List<StoredMessage> chosen =
        find(selection.statesAmong(Action.DROP.appliesTo()), searching.filterOf(selection)).stream()
            .filter(message -> id.rowOf(message.id(), message.name()).isPresent())
            .toList();
    confirm(request, chosen.size());
    List<StoredMessage> done =
        campaign.isPresent()
            ? actions.apply(Action.DROP, chosen, null, request.user())
            : actions.takeBack(id, chosen, request.user());
    return Views.Acted.of(Action.DROP, chosen.size(), done, null);
  }

  /** Drops all of the import that is unsent. */
  public Views.Acted takeBack(String typedId, String user) throws IOException, BadInputException {
    Selection all = new Selection(List.of(), Set.of(), Map.of());
    return takeBack(typedId, new ActionRequest(Action.DROP, all, true, count -> true, null, user));
  }

  private List<StoredMessage> find(Set<MessageState> states, Filter filter) throws IOException {
    actions.recover();
    return searching.search().current(states, filter);
  }

  /**
   * An action by number takes no other person's message, so a file for several is split first. It
   * is for a hold too, since that cannot be done later. Answers whether there was such a file.
   */
  private boolean split(List<StoredMessage> chosen, Filter filter, Action action)
      throws IOException, BadInputException {
    MessageFiles files = searching.search().files();
    boolean byNumber = filter.to() != null || filter.query() != null;
    boolean any = false;
    for (StoredMessage item : chosen) {
      if (item.message() != null || !(byNumber || action == Action.HOLD)) {
        continue;
      }
      byte[] content = files.bytesOf(item.state().place(), item.name());
      List<byte[]> parts = files.partsFor(filter, item.name(), content);
      // A list that these settings lack may share a number with the others, which would get two.
      if (parts.isEmpty()
          || !(byNumber || files.reader().readAll(item.file(), content).bad().isEmpty())) {
        continue;
      }
      if (item.state().isShelved()) {
        throw new BadInputException(
            BadInputException.quoted(item.file())
                + " is for several recipients: choose it by its name, or edit its \"to\"");
      }
      try (Membership member = actions.join()) {
        new Splitter(member.claims()).split(item.name(), item.version(), content, parts);
      }
      any = true;
    }
    return any;
  }

  private static void confirm(ActionRequest request, int count) {
    if (request.action() == Action.DROP && count > 1 && !request.confirmed().test(count)) {
      throw new RefusedException(
          Rule.NOT_CONFIRMED, "nothing was dropped; to delete all " + count + " unsent");
    }
  }

  /** Settings that name no gateway may just not be the run's, so then any possible name passes. */
  private String gatewayNamed(String typed) throws BadInputException {
    String name = typed.strip().toLowerCase(Locale.ROOT);
    Set<String> names = GatewayFactory.namesIn(settings);
    if (names.isEmpty() ? !name.matches("[a-z0-9]+") : !names.contains(name)) {
      String cure =
          names.isEmpty()
              ? "a name has only letters and digits"
              : "use one of " + String.join(", ", names);
      throw new BadInputException(
          "no gateway is named " + BadInputException.quoted(typed) + ": " + cure);
    }
    return name;
  }
}
