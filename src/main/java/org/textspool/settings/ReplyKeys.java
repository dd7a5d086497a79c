package org.textspool.settings;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The settings of replies, and of the keywords in them. */
public final class ReplyKeys {
  public static final Key HISTORY_REPLIES =
      Key.open("history-replies", Key.SWITCH, "true", "Keep the texts of replies in the history.");
  public static final Key STOP_WORDS =
      Key.open(
          "stop-words",
          "WORD,...|off",
          "STOP,STOPALL,UNSUBSCRIBE,CANCEL,END,QUIT,REVOKE,OPTOUT,REMOVE,ARRET,"
              + "UNSUB,STOPP,STOPPEN,ABMELDEN,ABBESTELLEN,AFMELDEN,AFMELD,AVSLUTA,LOPETA,ARRETER,"
              + "ARRETEZ,DESABONNER,BAJA,ALTO,PARAR,PARE,CANCELAR,SAIR,BASTA,REZYGNUJE,IPTAL,"
              + "СТОП,توقف,إلغاء,הסר,退订,退訂,配信停止,수신거부",
          "A reply of one of these opts its sender out.");
  public static final Key START_WORDS =
      Key.open(
          "start-words",
          "WORD,...|off",
          "START,UNSTOP",
          "A reply of one of these opts its sender in again.");
  public static final Key PARTS_WAIT =
      Key.open("parts-wait", "TIME", "10m", "How long a reply waits for its missing parts.");

  public static final Key REPLY_WINDOW =
      Key.open(
          "reply-window", "TIME|off", "7d", "A reply answers the last message of this long ago.");

  private static final Pattern ANSWER =
      Pattern.compile("answer\\.[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}-]{0,29}");

  private ReplyKeys() {}

  /** The key of an automatic answer, if this is such a setting's name. */
  static Optional<Key> answerKey(String name) {
    return ANSWER.matcher(name).matches()
        ? Optional.of(Key.unstored(name, "TEXT", "An automatic answer."))
        : Optional.empty();
  }

  /** The texts by their words. An empty one is not set. */
  public static Map<String, String> answers(Settings settings) {
    Map<String, String> answers = new TreeMap<>(settings.withPrefix("answer."));
    answers.values().removeIf(String::isEmpty);
    return answers;
  }

  /** Zero if it is off. */
  public static Duration window(Settings settings) {
    Duration window =
        settings.isOff(REPLY_WINDOW) ? Duration.ZERO : settings.duration(REPLY_WINDOW);
    if (window.toDays() > 366) {
      throw settings.wrong(REPLY_WINDOW, "give at most 366d");
    }
    return window;
  }
}
