package org.textspool.sandbox;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.textspool.util.JsonText;

/**
 * The recipients' side of the sandbox: it keeps what arrived, and calls back with receipts and
 * replies.
 */
final class Phones {
  private static final int MOST_KEPT = 30;
  private static final Duration RECEIPT_AFTER = Duration.ofSeconds(1);

  /** Whoever can post a message names this address, so it must not lead off the machine. */
  private static final Pattern LOOPBACK =
      Pattern.compile("http://(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d+)?/.*");

  private final Deque<Arrived> arrived = new ArrayDeque<>();
  private final Consumer<String> log;
  private @Nullable HttpClient http;
  private @Nullable String incomingUrl;

  public record Arrived(String to, String text) {}

  Phones(Consumer<String> log) {
    this.log = log;
  }

  /**
   * @param receiptUrl empty if no receipt was asked for
   */
  synchronized void deliver(String to, String text, String receiptUrl) {
    boolean lost = to.equals(Behaviour.SWITCHED_OFF_NUMBER);
    if (!lost) {
      arrived.addFirst(new Arrived(to, text));
    }
    if (arrived.size() > MOST_KEPT) {
      arrived.removeLast();
    }
    if (LOOPBACK.matcher(receiptUrl).matches()) {
      incomingUrl = receiptUrl.replaceFirst("/receipt(?=\\?|$)", "/incoming");
      Map<String, String> receipt =
          lost
              ? Map.of("status", "failed", "error", "the phone is switched off")
              : Map.of("status", "delivered");
      CompletableFuture.delayedExecutor(RECEIPT_AFTER.toMillis(), TimeUnit.MILLISECONDS)
          .execute(
              () ->
                  call(receiptUrl, receipt)
                      .ifPresent(problem -> log.accept("a receipt was lost: " + problem)));
    }
  }

  /** The newest first. */
  synchronized List<Arrived> arrived() {
    return List.copyOf(arrived);
  }

  /** Answers why it could not be passed on, if so. */
  Optional<String> reply(String from, String text) {
    String url = incomingUrl();
    return url == null
        ? Optional.of(
            "no message has asked for a receipt yet, so the sandbox does not know where textspool"
                + " listens")
        : call(url, Map.of("id", UUID.randomUUID().toString(), "from", from, "text", text));
  }

  private synchronized @Nullable String incomingUrl() {
    return incomingUrl;
  }

  private synchronized HttpClient http() {
    if (http == null) {
      http =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .proxy(HttpClient.Builder.NO_PROXY)
              .build();
    }
    return http;
  }

  private Optional<String> call(String url, Map<String, String> members) {
    try {
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(url))
              .timeout(Duration.ofSeconds(10))
              .header("Content-Type", "application/json")
              .POST(
                  HttpRequest.BodyPublishers.ofString(
                      JsonText.line(json -> members.forEach(json::write))))
              .build();
      int status = http().send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
      return status == 200 ? Optional.empty() : Optional.of("textspool answered " + status);
    } catch (IOException | IllegalArgumentException e) {
      return Optional.of("textspool cannot be reached");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.of("the sandbox is ending");
    }
  }
}
