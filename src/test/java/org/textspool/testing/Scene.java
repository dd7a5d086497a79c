package org.textspool.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What most tests start from: an empty queue, a gateway that takes everything, and ways to run. */
public abstract class Scene {
  private static Postgres postgres;

  @TempDir protected Path folder;
  @AutoClose protected final FakeGateway gateway = new FakeGateway();
  protected final Cli cli = new Cli();
  protected TestQueue queue;
  protected Drainer drainer;

  @BeforeEach
  protected void makeQueue() throws IOException, InterruptedException {
    queue = TestQueue.in(folder);
    drainer = new Drainer(queue, gateway.url());
    if (getClass().isAnnotationPresent(OnPostgres.class)) {
      postgres = postgres == null ? new Postgres() : postgres;
      cli.set("TEXTSPOOL_DATABASE", postgres.url());
      drainer.set("database", postgres.url()).wiring().openStore();
    }
  }

  @AfterEach
  protected void endRuns() throws Exception {
    cli.close();
    drainer.close();
  }

  @AfterAll
  static void stopPostgres() throws IOException, InterruptedException {
    if (postgres != null) {
      postgres.close();
      postgres = null;
    }
  }

  /** The arguments of a command on this queue, with JSON for an answer. */
  protected List<Object> on(String command) {
    return List.of(command, "--queue", queue, "--json");
  }

  protected Cli.Child start(Object... options) throws IOException {
    return cli.start(on("run"), "--url", gateway.url(), List.of(options));
  }

  protected Cli.Result run(Object... options) throws IOException, InterruptedException {
    return start(options).finish();
  }

  protected void awaitAccepted(int count) {
    await().until(() -> gateway.acceptedCount() >= count);
  }

  /** Root may read and write anything, so tests of permissions have it act as another user. */
  protected void dropPrivileges() throws IOException, InterruptedException {
    if (Programs.isRoot()) {
      Programs.run("chown", "nobody", queue);
      actAs("--reuid=nobody", "--regid=nogroup", "--clear-groups");
    }
  }

  protected void actAs(String user, String group, String otherGroups)
      throws IOException, InterruptedException {
    Path copy = folder.resolve("cli");
    if (!Files.exists(copy)) {
      Programs.run("cp", "-r", Cli.HOME, copy);
      Programs.run("chmod", "-R", "a+rX", copy);
      Programs.run("chmod", "a+rx", folder);
    }
    cli.launchWith(
        Programs.require("setpriv").toString(),
        user,
        group,
        otherGroups,
        "sh",
        copy + "/bin/textspool");
  }
}
