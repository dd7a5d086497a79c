package org.textspool.transport;

import java.util.List;
import org.textspool.message.MessageIds;
import org.textspool.message.Receipt;
import org.textspool.util.BadInputException;

/** The part of a {@link Dialect} whose gateway can be asked what became of a message. */
public interface LookUpDialect {
  /** False where the {@code url} is so unusual that the look-up's cannot be derived from it. */
  default boolean canLookUp() {
    return true;
  }

  boolean looksUpByOurId();

  default int lookUpsAtOnce() {
    return 1;
  }

  /** A request that changes nothing, and so can be repeated. */
  Request lookUp(List<MessageIds> messages);

  /** Reads a successful reply. */
  List<Receipt> found(JsonBody reply, List<MessageIds> messages) throws BadInputException;
}
