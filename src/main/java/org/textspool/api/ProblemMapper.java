package org.textspool.api;

import jakarta.batch.operations.JobExecutionNotMostRecentException;
import jakarta.batch.operations.JobExecutionNotRunningException;
import jakarta.batch.operations.NoSuchJobExecutionException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.textspool.app.RefusedException;
import org.textspool.search.TooManyMessagesException;
import org.textspool.settings.SettingsException;
import org.textspool.spool.QueueBusyException;
import org.textspool.util.BadInputException;
import org.textspool.util.Disk;

/** Gives every failure of the API its status and its words. */
@Provider
public class ProblemMapper implements ExceptionMapper<Exception> {
  @Override
  public Response toResponse(Exception failure) {
    return problem(failure).toResponse();
  }

  private static Problem problem(RefusedException.Rule rule, String message) {
    return switch (rule) {
      case NOTHING_CHOSEN -> new Problem(400, message + ", or with \"all\": true");
      case WRONG_STATE, WRONG_PARAMETER -> new Problem(400, message);
      case NAME_NOT_AMONG_CHOSEN, NO_SUCH_MESSAGE -> new Problem(404, message);
      case KEY_REUSED -> new Problem(422, message);
      case DOUBTFUL_SHEET -> new Problem(409, message + ", add yes=true");
      case NOT_CONFIRMED -> new Problem(409, message + ", add \"yes\": true");
      case NOTHING_TO_RESTART, TOO_LATE, HOOK_IN_USE, WRONG_EXECUTION_STATUS ->
          new Problem(409, message);
    };
  }

  static Problem problem(Exception failure) {
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof Problem problem) {
      return problem;
    } else if (failure instanceof RefusedException refusal) {
      return problem(refusal.rule(), message);
    } else if (failure instanceof UncheckedIOException unchecked) {
      return new Problem(503, Disk.describe(Objects.requireNonNull(unchecked.getCause())));

    } else if (failure instanceof BadInputException
        || failure instanceof TooManyMessagesException) {
      return new Problem(400, message);
    } else if (failure instanceof NoSuchJobExecutionException) {
      return new Problem(404, "there is no such execution");
    } else if (failure instanceof QueueBusyException
        || failure instanceof JobExecutionNotRunningException
        || failure instanceof JobExecutionNotMostRecentException) {
      return new Problem(409, message);
    } else if (failure instanceof WebApplicationException web) {
      return new Problem(
          web.getResponse().getStatus(), "the API has no such route, method or value");
    } else if (failure instanceof SettingsException) {
      return new Problem(503, message);
    } else if (failure instanceof IOException io) {
      return new Problem(503, Disk.describe(io));
    }
    Logger.getLogger("textspool").log(Level.SEVERE, "A request failed", failure);
    return new Problem(500, "see the server's log");
  }
}
