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

/** Pages people for a monitoring system's notification, once however often it is delivered. */
public final class AlertService {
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
   * @param template in place of the setting
   */
  public String page(
      String user, JsonObject notification, List<String> to, @Nullable String template)
      throws IOException, BadInputException {

    AlertText alert = new AlertText(notification);
    String text = alert.text(template == null ? templateOf(settings) : checked(template));
    Map<String, String> members = Map.of("text", text, "priority", "high", "cut", "true");
    return intake.queue(
        user,
        new IntakeService.Repeat(
            "alert " + to + " " + alert.identity(), "", settings.duration(ServerKeys.ALERT_WINDOW)),
        () -> {
          MessageList list = reading.read(members, to, null);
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
