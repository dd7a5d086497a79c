package org.textspool.transport;

/**
 * What a gateway tells after a send, as it has been set up.
 *
 * @param asksForReceipts receipts are to be expected for the messages that it takes
 * @param canLookUp {@link Transport#lookUp} works, given the gateway's id
 * @param looksUpByOurId it works without that id too, and so for a send whose reply was lost
 * @param lookUpsAtOnce how many messages one request can ask about
 */
public record TwoWay(
    boolean asksForReceipts, boolean canLookUp, boolean looksUpByOurId, int lookUpsAtOnce) {
  public static final TwoWay NONE = new TwoWay(false, false, false, 1);
}
