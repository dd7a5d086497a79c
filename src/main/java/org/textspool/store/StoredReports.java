package org.textspool.store;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The reports of executions in the command line's job repository, which name recipients. */
public record StoredReports(Store store) {
  /** Changes those of the steps that ended before then, and answers how many. */
  public int edit(Instant before, UnaryOperator<String> change) throws IOException {
    if (store.engine() instanceof Postgres group) {
      String table = group.prefix() + "step_execution";
      return store.database().read(group::tables).contains(table)
          ? edit(store.database(), table, before, change)
          : 0;
    }
    Path file = store.file().map(JobTables::fileBeside).filter(Files::exists).orElse(null);
    if (file == null) {
      return 0;
    }
    try (Store jobs = Files.isWritable(file) ? Store.inFile(file) : Store.readOnly(file)) {
      return jobs.database().read(jobs.engine()::tables).contains("STEP_EXECUTION")
          ? edit(jobs.database(), "STEP_EXECUTION", before, change)
          : 0;
    }
  }

  private static int edit(
      Database database, String table, Instant before, UnaryOperator<String> change)
      throws IOException {
    Map<Long, byte[]> edited = new HashMap<>();
    Row.Visitor editor =
        row -> {
          long ended =
              row.value("ENDTIME") instanceof Timestamp time
                  ? time.getTime()
                  : row.number("ENDTIME");
          String was = deserialize((byte[]) requireNonNull(row.value("PERSISTENTUSERDATA")));
          String is = Instant.ofEpochMilli(ended).isBefore(before) ? change.apply(was) : was;
          if (!is.equals(was)) {
            edited.put(row.number("STEPEXECUTIONID"), serialize(is));
          }
          return true;
        };
    database.read(
        tx -> {
          tx.visit("SELECT * FROM " + table + " WHERE PERSISTENTUSERDATA IS NOT NULL", editor);
          return true;
        });
    for (Map.Entry<Long, byte[]> step : edited.entrySet()) {
      database.write(
          Database.Durability.SYNCED,
          tx ->
              tx.update(
                  "UPDATE "
                      + table
                      + " SET PERSISTENTUSERDATA = ?, EXECUTIONEXCEPTION = NULL WHERE"
                      + " STEPEXECUTIONID = ?",
                  step.getValue(),
                  step.getKey()));
    }
    return edited.size();
  }

  /** JBeret keeps a text as a serialized object. Empty for any other, of which none is made. */
  private static String deserialize(byte[] stored) throws IOException {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(stored))) {
      in.setObjectInputFilter(ObjectInputFilter.Config.createFilter("java.lang.String;!*"));
      return in.readObject() instanceof String text ? text : "";
    } catch (ClassNotFoundException | ObjectStreamException e) {
      return "";
    }
  }

  private static byte[] serialize(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(text);
    }
    return bytes.toByteArray();
  }
}
