package org.textspool.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.textspool.spool.Enqueuer;
import org.textspool.spool.QueueLayout;
import org.textspool.spool.StagedFiles;
import org.textspool.store.Database;
import org.textspool.store.RequestKeys;
import org.textspool.store.Store;
import org.textspool.testing.TestQueue;

class RequestEnqueuerTest {
  private static final Duration DAY = Duration.ofHours(24);

  @TempDir Path folder;
  @AutoClose Store store;
  private TestQueue queue;

  @BeforeEach
  void open() throws Exception {
    queue = TestQueue.in(folder);
    store = openStore();
    store.create(UUID.randomUUID().toString());
  }

  Store openStore() throws Exception {
    return Store.inFile(folder.resolve("db"));
  }

  @Test
  void aRequestWithoutAKeyNeedsNoDatabase() throws IOException {
    RequestEnqueuer requests =
        with(
            0,
            () -> {
              throw new IOException("away");
            });
    requests.enqueue(files(1));
    requests.enqueue(files(3));
    requests.recover();
    assertThat(queue.waiting()).hasSize(4);
  }

  @Test
  void aRequestCutOffBeforeItsKeyQueuesNothingAndLeavesNoText() throws IOException {
    assertThatThrownBy(
            () ->
                post(
                    with(
                        0,
                        () -> {
                          throw new IOException("away");
                        }),
                    "first"))
        .hasMessage("away");
    later(0).recover();
    assertThat(staging()).isNotEmptyDirectory();
    later(1).recover();
    assertThat(staging()).isEmptyDirectory();
    assertThat(queue.waiting()).isEmpty();
    assertThat(post(later(1), "second")).isEqualTo("second");
    assertThat(queue.waiting()).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"repeat", "recover", "prune", "reuse"})
  void aRequestCutOffAfterItsKeyIsQueuedOnceByWhoeverComesNext(String next) throws IOException {
    StagedFiles staged =
        new StagedFiles(
            new Enqueuer(queue.root(), Clock.systemUTC()),
            Files.createDirectories(staging()),
            "keyed-1");
    staged.write(files(3));
    RequestKeys.Entry key =
        new RequestKeys.Entry("k", "r", "first", staged.name(), Instant.now().plus(DAY));
    store.database().change(Database.Durability.SYNCED, tx -> new RequestKeys(tx).add(key));
    switch (next) {
      case "repeat" -> assertThat(post(later(23), "second")).isEqualTo("first");
      case "recover" -> later(2).recover();
      case "prune" -> {
        later(48).forgetExpiredKeys();
        assertThat(later(0).find("k")).isEmpty();
      }
      default -> assertThat(later(48).find("k")).isEmpty();
    }
    assertThat(queue.waiting()).hasSize(3);
    assertThat(staging()).isEmptyDirectory();
  }

  @Test
  void aWriterThatWasTakenForDeadCannotCommit() throws IOException {
    RequestEnqueuer frozen =
        with(
            0,
            () -> {
              later(1).recover();
              return store.database();
            });
    assertThatThrownBy(() -> post(frozen, "first")).hasMessageContaining("given up");
    assertThat(later(0).find("k")).isEmpty();
    assertThat(queue.waiting()).isEmpty();
  }

  @Test
  void anExpiredKeyGoesToOneOfThoseWhoRaceForIt() throws Exception {
    post(later(0), "old");
    Callable<String> repeat = () -> post(later(25), UUID.randomUUID().toString());
    ExecutorService threads = Executors.newFixedThreadPool(8);
    Set<String> answers = new HashSet<>();
    for (Future<String> answer : threads.invokeAll(Collections.nCopies(8, repeat))) {
      answers.add(answer.get());
    }
    threads.shutdown();
    assertThat(answers).hasSize(1).doesNotContain("old");
    assertThat(queue.waiting()).hasSize(6);
    assertThat(staging()).isEmptyDirectory();
  }

  @Test
  void aUserLogsInWithItsOwnPasswordUntilItIsRemoved() throws Exception {
    Users users = new Users(store.database());
    String password = users.add("shop", Role.SENDER, "");
    users.add("ann", Role.READER, "");
    assertThatThrownBy(() -> users.add("shop", Role.OPERATOR, "")).hasMessageContaining("already");
    assertThat(users.all()).extracting(Users.User::name).containsExactly("ann", "shop");
    assertThat(users.logIn("shop", password)).contains(new Users.User("shop", Role.SENDER, ""));
    assertThat(users.logIn("ann", password)).isEmpty();
    new Users(store.database()).remove("shop");
    assertThat(users.logIn(password)).isEmpty();
  }

  private static String post(RequestEnqueuer requests, String answer) throws IOException {
    return requests.enqueue(files(3), "k", DAY, "r", answer).answer();
  }

  private RequestEnqueuer later(int hours) throws IOException {
    return with(hours, store::database);
  }

  private RequestEnqueuer with(int hours, IOSupplier<Database> database) throws IOException {
    return new RequestEnqueuer(
        new QueueLayout(queue.root()),
        database,
        Clock.offset(Clock.systemUTC(), Duration.ofHours(hours)));
  }

  private Path staging() {
    return queue.root().resolve(".textspool/staging");
  }

  private static Map<String, byte[]> files(int count) {
    return Stream.generate(() -> UUID.randomUUID().toString())
        .limit(count)
        .collect(
            Collectors.toMap(id -> id, id -> TestQueue.json(TestQueue.ANN, "a").getBytes(UTF_8)));
  }
}
