package org.textspool.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * A real Kannel on loopback that gives receipts and incoming messages. A socket is its SMS centre,
 * which delivers everything.
 */
public final class TwoWayKannel implements AutoCloseable {
  public static final String SECRET = "test-token";
  public static final String OUR_NUMBER = "+12025550100";

  private static final String CONFIG =
      """
      group = core
      admin-port = %d
      admin-interface = 127.0.0.1
      admin-password = admin
      smsbox-port = %d
      smsbox-interface = 127.0.0.1
      box-allow-ip = 127.0.0.1
      dlr-storage = internal
      sms-combine-concatenated-mo = %b

      group = smsc
      smsc = fake
      smsc-id = fake
      port = %d
      our-host = 127.0.0.1
      connect-allow-ip = 127.0.0.1

      group = smsbox
      bearerbox-host = 127.0.0.1
      sendsms-port = %d
      sendsms-interface = 127.0.0.1
      mo-recode = %b
      http-request-retry = %d
      http-queue-delay = 1

      group = sendsms-user
      username = tester
      password = kannel-password
      max-messages = 10
      concatenation = true

      group = sms-service
      keyword = default
      catch-all = true
      get-url = "%s/callbacks/default/incoming?token=%s&%s"
      max-messages = 0
      """;
  private static final String QUERY =
      "id=%I&from=%p&to=%P&body=%b&coding=%c&charset=%C&udh=%u&smsc=%i&time=%T";

  private final Deque<Process> processes = new ArrayDeque<>();
  private final Queue<Sms> received = new ConcurrentLinkedQueue<>();
  private final Path folder;
  private final String publicUrl;
  private final int sendPort = Programs.freePort();
  private int retries = 60;
  private boolean raw;
  private Socket centre;

  /**
   * One SMS as the network got it.
   *
   * @param header percent-encoded; empty unless this is one part of several
   * @param text for a part, its bytes with one character for each
   */
  public record Sms(String from, String to, String header, String text) {}

  /**
   * @param folder takes Kannel's configuration and logs
   * @param publicUrl where textspool listens or is going to
   */
  public TwoWayKannel(Path folder, String publicUrl) throws IOException {
    this.folder = folder;
    this.publicUrl = publicUrl.replaceFirst("/$", "");
  }

  /** How often a failed callback is repeated, a second apart. */
  public TwoWayKannel retrying(int times) {
    retries = times;
    return this;
  }

  /** Hands over UCS-2 as UTF-16 bytes, and each part in a call of its own. */
  public TwoWayKannel raw() {
    raw = true;
    return this;
  }

  /** Returns once the SMS centre is connected. */
  public TwoWayKannel start() throws IOException {
    int boxPort = Programs.freePort();
    int centrePort = Programs.freePort();
    Path config =
        Files.writeString(
            folder.resolve("kannel.conf"),
            CONFIG.formatted(
                Programs.freePort(),
                boxPort,
                !raw,
                centrePort,
                sendPort,
                !raw,
                retries,
                publicUrl,
                SECRET,
                QUERY));
    try {
      launch("bearerbox", config);
      Programs.awaitPort(boxPort);
      launch("smsbox", config);
      Programs.awaitPort(sendPort);
      centre =
          await()
              .ignoreExceptions()
              .until(
                  () -> new Socket(InetAddress.getLoopbackAddress(), centrePort),
                  Socket::isConnected);
      Thread reader = new Thread(this::record, "sms-centre");
      reader.setDaemon(true);
      reader.start();
      await()
          .until(
              () ->
                  Files.readString(folder.resolve("bearerbox.log"), ISO_8859_1)
                      .contains("Fakesmsc client connected"));
      return this;
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  /** The settings, by bare name, that make this the unnamed gateway with callbacks on. */
  public Map<String, String> settings() {
    return Map.of(
        "gateway",
        "kannel",
        "url",
        "http://127.0.0.1:" + sendPort,
        "username",
        "tester",
        "password",
        "kannel-password",
        "from",
        OUR_NUMBER,
        "max-segments",
        "10",
        "public-url",
        publicUrl,
        "callback-secret",
        SECRET);
  }

  /** A reply from a handset, in the GSM alphabet and on one line. */
  public void reply(String from, String text) throws IOException {
    write(from, "text " + text);
  }

  public void replyInUcs2(String from, String text) throws IOException {
    write(from, "ucs2 " + HexFormat.of().withPrefix("%").formatHex(text.getBytes(UTF_16BE)));
  }

  public void replyPart(String from, int reference, int number, int count, String text)
      throws IOException {
    write(
        from,
        "udh-text %%05%%00%%03%%%02X%%%02X%%%02X %s".formatted(reference, count, number, text));
  }

  public List<Sms> received() {
    return List.copyOf(received);
  }

  public List<Sms> awaitReceived(int count) {
    return await().until(this::received, all -> all.size() >= count);
  }

  @Override
  public void close() throws IOException {
    processes.forEach(process -> process.destroyForcibly().onExit().join());
    if (centre != null) {
      centre.close();
    }
  }

  private synchronized void write(String from, String rest) throws IOException {
    centre.getOutputStream().write((from + " " + OUR_NUMBER + " " + rest + "\n").getBytes(UTF_8));
  }

  private void record() {
    try {
      BufferedReader lines =
          new BufferedReader(new InputStreamReader(centre.getInputStream(), UTF_8));
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        received.add(smsOf(line));
      }
    } catch (IOException closed) {
      // Kannel has been stopped.
    }
  }

  /** A text with a line break comes as several lines, of which the later ones have no numbers. */
  private static Sms smsOf(String line) {
    String[] words = line.split(" ", 4);
    if (words.length < 4) {
      return new Sms("", "", "", line);
    }
    if (words[2].equals("udh")) {
      String[] rest = words[3].split(" ", 3);
      return new Sms(words[0], words[1], rest[0], URLDecoder.decode(rest[2], ISO_8859_1));
    }
    String text =
        words[2].equals("ucs-2")
            ? new String(URLDecoder.decode(words[3], ISO_8859_1).getBytes(ISO_8859_1), UTF_16BE)
            : words[3];
    return new Sms(words[0], words[1], "", text);
  }

  private void launch(String name, Path config) throws IOException {
    processes.push(
        new ProcessBuilder(Programs.require(name).toString(), "-v", "1", config.toString())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(name + ".log").toFile())
            .start());
  }
}
