package org.textspool.app;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.textspool.format.AlertText;
import org.textspool.format.MessageList;
import org.textspool.settings.ServerKeys;
import org.textspool.settings.Settings;
import org.textspool.util.BadInputException;
import org.textspool.util.Sha256;

/** Pages people for a monitoring system's notification, once however often it is delivered. */
public final class AlertService {
  private static final List<String> OPTIONS = List.of("template", "priority", "expires-in");

  private final IntakeService intake;
  private final EnqueueService reading;
  private final Settings settings;

  AlertService(IntakeService intake, EnqueueService reading, Settings settings) {
    this.reading = reading;
    this.intake = intake;
    this.settings = settings;
  }

  /** So that a wrong setting shows at the start, and not at the first alert. */
  public static void check(Settings settings) {
    templateOf(settings);
    settings.duration(ServerKeys.ALERT_WINDOW);
  }

  /**
   * Returns the answer in JSON.
   *
   * @param to numbers and names of lists
   * @param options the other parameters of the query
   */
  public String page(
      String user, JsonObject notification, List<String> to, Map<String, String> options)
      throws IOException, BadInputException {

    for (String name : options.keySet()) {
      if (!OPTIONS.contains(name)) {
        throw new BadInputException(
            "there is no parameter "
                + BadInputException.quoted(name)
                + ": use to, "
                + String.join(", ", OPTIONS));
      }
    }
    AlertText alert = new AlertText(notification);
    String template = options.get("template");
    String priority = options.getOrDefault("priority", "");
    String group = Sha256.hex(user + "\n" + alert.group());
    Map<String, String> members =
        Map.of(
            "text",
            alert.text(template == null ? templateOf(settings) : checked(template)),
            "priority",
            priority.isBlank() ? alert.priority() : priority,
            "expires-in",
            options.getOrDefault("expires-in", ""),
            "alert-key",
            group,
            "cut",
            "true");
    // Read first, so that a wrong parameter is refused in a repeat too.
    MessageList list = reading.read(members, to, null);
    return intake.queueLatest(
        user,
        new IntakeService.Repeat(
            "alert " + to + " " + group,
            Sha256.hex(alert.identity()),
            settings.duration(ServerKeys.ALERT_WINDOW)),
        () -> {
          // No person reads the answer to a webhook.
          list.bad()
              .forEach(
                  bad ->
                      Logger.getLogger("textspool")
                          .warning("An alert goes to all but one recipient: " + bad.reason()));
          return new MessageList(list.messages(), list.bad(), true);
        });
  }

  private static @Nullable String templateOf(Settings settings) {
    return settings.parsed(ServerKeys.ALERT_TEMPLATE, AlertText::checked).orElse(null);
  }

  private static String checked(String template) throws BadInputException {
    try {
      return AlertText.checked(template);
    } catch (IllegalArgumentException e) {
      throw new BadInputException("template: " + e.getMessage());
    }
  }
}
