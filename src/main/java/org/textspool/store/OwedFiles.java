package org.textspool.store;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The files of replies and of automatic answers that are committed, and not yet in their folders.
 */
public record OwedFiles(Transaction tx) {
  /** It has its content until it has a draft. */
  public record Owed(@Nullable String content, @Nullable String draft) {}

  public void add(String id, String content) throws IOException {
    tx.update(
        "INSERT INTO owed_file (id, content) VALUES (?, ?) ON CONFLICT (id) DO NOTHING",
        id,
        content);
  }

  public List<String> oldest(int limit) throws IOException {
    return tx.query("SELECT id FROM owed_file ORDER BY seq LIMIT ?", row -> row.text("id"), limit);
  }

  public Optional<Owed> find(String id) throws IOException {
    return tx.first(
        "SELECT * FROM owed_file WHERE id = ?",
        row -> new Owed(row.textOrNull("content"), row.textOrNull("draft")),
        id);
  }

  /** Makes this the file's one draft, unless it has or had another. */
  public void offerDraft(String id, String draft) throws IOException {
    tx.update(
        "UPDATE owed_file SET draft = ?, content = NULL WHERE id = ? AND content IS NOT NULL",
        draft,
        id);
  }

  public void handedOver(String id) throws IOException {
    tx.update("DELETE FROM owed_file WHERE id = ?", id);
  }
}
