package org.textspool.transport.builtin;

import java.time.temporal.ChronoUnit;
import org.textspool.message.SendResult;
import org.textspool.transport.Account;
import org.textspool.transport.Dialect;
import org.textspool.transport.Form;
import org.textspool.transport.HttpReply;
import org.textspool.transport.Outgoing;
import org.textspool.transport.ReplyClass;
import org.textspool.transport.Request;

/** Kannel's sendsms interface. */
public final class Kannel implements Dialect {
  private final String url;
  private final String username;
  private final String password;

  public Kannel(Account account) {
    url = account.url(null, "/cgi-bin/sendsms");
    username = account.require("username");
    password = account.require("password");
  }

  @Override
  public Request request(Outgoing message) {
    Form query =
        new Form()
            .add("username", username)
            .add("password", password)
            .add("to", message.to())
            .add("from", message.from())
            .add("text", message.text())
            .add("charset", "UTF-8")
            .add("coding", message.isUnicode() ? 2 : 0)
            .add("mclass", message.message().flash() ? 0 : null)
            .add("validity", message.validityIn(ChronoUnit.MINUTES, 1, 63 * 7 * 24 * 60));
    return Request.get(query.appendedTo(url));
  }

  @Override
  public SendResult resultOf(HttpReply reply, Outgoing message) {
    String body = reply.body();
    if (reply.isSuccess() && body.startsWith("3:")) {
      return new SendResult.Accepted(
          null, "Kannel queued messages for later delivery: its link to the SMS centre is down");
    }
    ReplyClass replyClass = ReplyClass.ofStatus(reply);
    if (body.contains("Denied receivers")
        || body.contains("denied by")
        || body.contains("receiver number")) {
      replyClass = ReplyClass.BAD_NUMBER;
    } else if (reply.isSuccess() && (body.startsWith("0:") || body.startsWith("Sent."))) {
      replyClass = ReplyClass.ACCEPTED;
    } else if (body.startsWith("Charset or body")) {
      replyClass = ReplyClass.REJECTED;
    } else if (body.startsWith("Sending failed")) {
      replyClass = ReplyClass.FAULT;
    } else if (reply.status() == 400 || body.startsWith("Not routable")) {
      replyClass = ReplyClass.STOP;
    }
    return replyClass.result(reply, reply.describe());
  }

  /** Kannel's own default, beyond which it cuts the text and still accepts it. */
  @Override
  public int usualMaxSegments() {
    return 1;
  }

  @Override
  public String beforeRaisingMaxSegments() {
    return "max-messages and concatenation = true for Kannel's sendsms-user";
  }
}
