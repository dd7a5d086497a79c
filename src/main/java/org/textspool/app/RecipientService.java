package org.textspool.app;

import static java.util.Objects.requireNonNullElse;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.textspool.format.Mentions;
import org.textspool.format.PersonalPart;
import org.textspool.group.Membership;
import org.textspool.job.MessageReport;
import org.textspool.job.Report;
import org.textspool.message.LockOwner;
import org.textspool.message.OptOut;
import org.textspool.message.Recipient;
import org.textspool.message.Reply;
import org.textspool.search.Conversations;
import org.textspool.search.Filter;
import org.textspool.search.MessageFiles;
import org.textspool.search.MessageState;
import org.textspool.search.MessageView;
import org.textspool.search.Page;
import org.textspool.search.Search;
import org.textspool.search.StoredMessage;
import org.textspool.spool.PersonalFiles;
import org.textspool.store.OptOutTable;
import org.textspool.store.PersonalRows;
import org.textspool.store.Store;
import org.textspool.store.StoredReports;
import org.textspool.util.BadInputException;

/** Hands over, or erases, all that a queue has about one person. */
public record RecipientService(Wiring wiring) {
  /**
   * @param messages those that wait, have failed or are held
   * @param files all that are theirs, by their paths in the queue, without other recipients
   * @param reports what the reports of executions say
   * @param records the other rows, by their tables
   */
  public record Export(
      String number,
      @Nullable OptOut optOut,
      boolean optedOut,
      List<MessageView> messages,
      List<JsonObject> events,
      List<Reply> replies,
      Map<String, String> files,
      List<PersonalRows.Owed> hookEvents,
      List<MessageReport> reports,
      Map<String, List<Map<String, Object>>> records) {}

  /**
   * @param messages those of the past too
   * @param files those besides the unsent messages' own
   * @param left files that mention the number and are not the person's, or cannot be read
   */
  public record Erased(
      int messages, int unsent, int replies, int files, boolean optedOut, List<String> left) {}

  public Recipient parse(String typed) throws BadInputException {
    return wiring.numbers().parse(typed.strip());
  }

  public Export export(Recipient phone) throws IOException {
    Mentions person = new Mentions(phone);
    Store store = wiring.readStore();
    Search search = new UseCases(wiring).search().search();
    Filter theirs = Filter.to(phone);
    // A file that has yet to be split names others too. The person's part is among the files.
    List<MessageView> messages =
        search.current(MessageState.all(), theirs).stream()
            .filter(item -> !isUnsplit(item, search.files()))
            .map(search::view)
            .toList();
    List<JsonObject> events = search.history().events(Set.of(), theirs, Page.ALL).shown();
    Set<String> senders = store.database().read(tx -> new PersonalRows(tx, person).senders());
    senders.add(phone.key());
    List<Reply> replies =
        new Conversations(store.database(), true)
            .list(Conversations.Wanted.from(senders), Page.ALL)
            .replies();
    Map<String, String> files = filesOf(person, store);
    List<MessageReport> reports = new ArrayList<>();
    new StoredReports(store)
        .edit(
            Instant.MAX,
            stored -> {
              Report.parse(stored).ifPresent(report -> reports.addAll(report.details()));
              reports.removeIf(detail -> !person.is(requireNonNullElse(detail.to(), "")));
              return stored;
            });
    return store
        .database()
        .read(
            tx -> {
              PersonalRows rows = new PersonalRows(tx, person);
              Set<String> ids = new HashSet<>(rows.ids());
              messages.stream().map(MessageView::id).filter(Objects::nonNull).forEach(ids::add);

              Optional<OptOutTable.Standing> standing = new OptOutTable(tx).standing(phone.key());
              return new Export(
                  phone.key(),
                  standing.map(OptOutTable.Standing::change).orElse(null),
                  standing.filter(OptOutTable.Standing::inForce).isPresent(),
                  messages,
                  events,
                  replies,
                  files,
                  rows.hookEvents(ids),
                  reports,
                  rows.records(ids));
            });
  }

  /**
   * @param user who the event says did it
   */
  public Erased erase(Recipient phone, String user) throws IOException {
    Store store = wiring.openStore();
    Clock clock = wiring.time().clock();
    PersonalFiles files = new PersonalFiles(wiring.layout(), wiring.reader(), new Mentions(phone));

    LockOwner self = LockOwner.thisProcess(Membership.COMMAND, clock.instant());
    try (Membership member = Membership.join(store, wiring.layout(), self, 0)) {
      return new Eraser(store, files, member, CallbackFactory.store(wiring), clock).run(user);
    }
  }

  private static boolean isUnsplit(StoredMessage item, MessageFiles files) {
    return item.message() == null
        && !files
            .reader()
            .parts(item.file(), files.bytesOf(item.state().place(), item.name()))
            .isEmpty();
  }

  private Map<String, String> filesOf(Mentions person, Store store) throws IOException {
    PersonalFiles files = new PersonalFiles(wiring.layout(), wiring.reader(), person);
    Map<String, String> contents = new TreeMap<>();
    for (PersonalFiles.Entry entry : files.find(store.file(), () -> {})) {
      PersonalPart part = entry.part();
      if (part != null && !part.own().isEmpty()) {
        contents.put(files.nameOf(entry.path()), part.own());
      }
    }
    return contents;
  }
}
