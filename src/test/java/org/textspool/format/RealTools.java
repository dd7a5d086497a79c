package org.textspool.format;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.textspool.testing.Programs;

/**
 * The programs of smstools and Gammu, set up to write into a queue. A text must hold no apostrophe.
 *
 * @param folder for their scripts and settings
 */
public record RealTools(Path folder, Path queue) {
  public void sendsms(String to, String text) throws IOException, InterruptedException {
    String original =
        Files.readString(Programs.require("/usr/share/doc/smstools/examples/scripts/sendsms"));
    // Its spool folder and its daemon's group are fixed in the script.
    Path sendsms =
        Files.writeString(
            folder.resolve("sendsms"),
            original
                .replace("/var/spool/sms/outgoing", queue.toString())
                .replace("smsd_group=\"smsd\"", "smsd_group=no-such"));
    shell("bash %s %s '%s'".formatted(sendsms, to, text));
  }

  /**
   * @param format Gammu's outbox format: detail writes an .smsbackup, and unicode a .txt
   */
  public void inject(String format, String to, String options, String text)
      throws IOException, InterruptedException {
    Path inject = Programs.require("gammu-smsd-inject");
    Path config =
        Files.writeString(
            folder.resolve("smsdrc"),
            """
            [gammu]
            model = dummy
            connection = none
            device = %1$s
            [smsd]
            service = files
            logfile = /dev/null
            outboxpath = %2$s/
            outboxformat = %3$s
            """
                .formatted(folder, queue, format));
    shell("%s -c %s TEXT %s %s -text '%s'".formatted(inject, config, to, options, text));
  }

  /** Through a file, so that this JVM's locale plays no part. */
  private void shell(String command) throws IOException, InterruptedException {
    Programs.run("sh", Files.writeString(folder.resolve("command"), "LC_ALL=C.UTF-8 " + command));
  }
}
