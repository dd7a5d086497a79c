package org.textspool.job;

import java.io.IOException;
import org.textspool.store.MessageRow;

/** Asks a gateway once more about a message whose {@code doubt-wait} is over. */
public interface DoubtLookUp {
  /** What it learns is stored as a receipt. No answer is silence, which stops nothing. */
  void ask(MessageRow row) throws IOException;
}
