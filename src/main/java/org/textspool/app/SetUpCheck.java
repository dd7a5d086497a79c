package org.textspool.app;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.textspool.hooks.HookSettings;
import org.textspool.routing.Gateway;
import org.textspool.routing.Gateways;
import org.textspool.settings.CallbackKeys;
import org.textspool.settings.GatewayKeys;
import org.textspool.settings.Key;
import org.textspool.settings.Keys;
import org.textspool.settings.Settings;
import org.textspool.settings.SettingsException;
import org.textspool.store.QueueSecret;
import org.textspool.transport.Urls;
import org.textspool.util.Disk;
import org.textspool.util.Printable;

/** Looks for what would keep a first message from going, and sends none. */
public final class SetUpCheck {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Wiring wiring;
  private final List<String> problems = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();

  public SetUpCheck(Wiring wiring) {
    this.wiring = wiring;
  }

  /** Adds its findings to those about the queue. */
  public QueueCheck.Result after(QueueCheck.Result queue) throws IOException, InterruptedException {
    problems.addAll(queue.problems());
    notices.addAll(queue.notices());
    checkFolder();
    Settings settings = wiring.settings();
    if (Stream.of(Keys.CONFIG, GatewayKeys.URL, GatewayKeys.GATEWAY).anyMatch(settings::isSet)
        || !settings.gatewayNames().isEmpty()) {
      try (Gateways gateways = wiring.gateways(news -> notices.add(news + "."))) {
        wiring.plan(gateways);
        checkSecrets(settings);
        gateways.all().forEach(this::checkGateway);
        HookSettings.allIn(settings).forEach(this::checkHook);
        if (queue.ok() && settings.isSet(CallbackKeys.PUBLIC_URL)) {
          checkPublicUrl(settings.required(CallbackKeys.PUBLIC_URL));
        }
      } catch (SettingsException e) {
        problems.add("The settings do not allow a run: " + e.getMessage() + ".");
      }
    }
    return new QueueCheck.Result(problems.isEmpty(), problems, notices);
  }

  /** Names a queue without giving anything of it away. */
  static String fingerprint(Wiring wiring) throws IOException {
    return wiring.readStore().database().read(tx -> QueueSecret.of(tx).hex("fingerprint"));
  }

  private void checkFolder() throws IOException {
    Path root = wiring.layout().root();
    if (!Files.isWritable(root)) {
      notices.add("This user cannot write to " + root + ". Run the check as the user that sends.");
    } else if (Disk.isFull(root)) {
      problems.add(
          "The disk of " + root + " is nearly full, so new messages are refused. Make room.");
    }
    if (Files.getPosixFilePermissions(root).contains(PosixFilePermission.OTHERS_WRITE)) {
      notices.add(
          "Every user of this machine can queue messages at your cost. Run: chmod o-w " + root);
    }
  }

  private void checkSecrets(Settings settings) throws IOException {
    Set<Path> files = new TreeSet<>();
    for (Settings own : GatewayFactory.settingsByName(settings).values()) {
      Stream.of(GatewayKeys.PASSWORD_FILE, GatewayKeys.TOKEN_FILE, GatewayKeys.CLIENT_KEY)
          .forEach(key -> own.path(key).ifPresent(files::add));
      if (GatewayKeys.unnamed().stream()
          .anyMatch(key -> key.exposure() == Key.Exposure.SECRET && own.isSet(key))) {
        settings.path(Keys.CONFIG).ifPresent(files::add);
      }
    }
    for (Path file : files) {
      if (Files.getPosixFilePermissions(file).contains(PosixFilePermission.OTHERS_READ)) {
        notices.add(
            "Every user can read %s. If it holds a secret, run: chmod o-r %1$s".formatted(file));
      }
    }
  }

  private void checkGateway(Gateway gateway) {
    gateway
        .transport()
        .unreachable()
        .ifPresent(
            why ->
                problems.add(
                    "Gateway %s cannot be reached: %s. Check its url, and the firewall or proxy on the way."
                        .formatted(gateway.plan().name(), why)));
  }

  private void checkHook(HookSettings hook) {
    if (hook.url() != null) {
      try {
        Urls.connect(hook.url().toString(), (int) PATIENCE.toMillis()).close();
      } catch (IOException e) {
        problems.add(
            "Hook %s cannot be reached (%s). Check its url, and start the application behind it."
                .formatted(hook.name(), Printable.line(String.valueOf(e.getMessage()), 100)));
      }
    } else if (!hook.command().isEmpty()
        && hook.command().get(0).contains("/")
        && !Files.isExecutable(Path.of(hook.command().get(0)))) {
      problems.add(
          "Hook %s has a command that this user cannot run. Check its path and its rights."
              .formatted(hook.name()));
    }
  }

  /** Silence is no proof, since a firewall may let in only the gateway. */
  private void checkPublicUrl(String base) throws IOException, InterruptedException {
    URI live =
        URI.create(
            base.strip().replaceAll("/+$", "")
                + "/callbacks/default/check?queue="
                + fingerprint(wiring));
    try {
      HttpResponse<InputStream> reply =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .build()
              .send(
                  HttpRequest.newBuilder(live).timeout(PATIENCE).build(),
                  HttpResponse.BodyHandlers.ofInputStream());
      reply.body().close();
      if (reply.statusCode() != 204) {
        problems.add(
            "public-url does not lead to this queue's server (HTTP %d), so receipts and STOPs may be lost. Correct it, or have your proxy pass /callbacks/ on."
                .formatted(reply.statusCode()));
      }
    } catch (IOException e) {
      notices.add(
          "public-url gives no answer from here. Start 'textspool serve' if it is not running, and"
              + " check again.");
    }
  }
}
