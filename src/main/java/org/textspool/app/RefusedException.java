package org.textspool.app;

/** A use case will not do what was asked. Each front end adds the cure in its own terms. */
public final class RefusedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The rule that was broken. */
  public enum Rule {
    NOTHING_CHOSEN,
    WRONG_STATE,
    WRONG_PARAMETER,
    NAME_NOT_AMONG_CHOSEN,
    NO_SUCH_MESSAGE,
    TOO_LATE,
    NOT_CONFIRMED,
    DOUBTFUL_SHEET,
    HOOK_IN_USE,
    KEY_REUSED,
    NOTHING_TO_RESTART,
    WRONG_EXECUTION_STATUS
  }

  private final Rule rule;

  RefusedException(Rule rule, String message) {
    super(message, null, false, false);
    this.rule = rule;
  }

  public Rule rule() {
    return rule;
  }
}
