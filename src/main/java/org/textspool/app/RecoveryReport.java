package org.textspool.app;

import java.io.IOException;
import org.textspool.events.Event;
import org.textspool.job.Run;
import org.textspool.message.Message;
import org.textspool.policy.Validator;
import org.textspool.routing.Gateway;
import org.textspool.spool.ClaimedFile;
import org.textspool.spool.MessageReport;
import org.textspool.spool.Recovery;
import org.textspool.util.BadInputException;

/** Lets what recovery finds count towards the next execution's report. */
record RecoveryReport(Run.Parts parts) implements Recovery.Context {
  @Override
  public ClaimedFile parse(ClaimedFile file, String gateway) {
    Validator validator = parts.validator();
    try {
      Message message =
          validator
              .reader()
              .read(file.claim().name().original().toString(), file.bytes().array())
              .fitted(file.attempts().fit());
      Gateway used = validator.gateways().named(gateway);
      return file.holding(
          message, used == null ? message.from() : used.transport().sender(message).orElse(null));
    } catch (BadInputException e) {
      return file;
    }
  }

  @Override
  public void onResult(ClaimedFile file, Event result) throws IOException {
    parts.validator().onResult(file, result);
  }

  @Override
  public void report(MessageReport report) {
    parts.stats().add(report);
  }

  @Override
  public void notice(String text) {
    if (parts.stats().addNotice(text)) {
      parts.log().announce(text);
    }
  }
}
