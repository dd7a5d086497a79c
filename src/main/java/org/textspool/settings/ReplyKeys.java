package org.textspool.settings;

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

  private ReplyKeys() {}
}
