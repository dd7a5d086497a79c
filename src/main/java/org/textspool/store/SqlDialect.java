package org.textspool.store;

import java.io.IOException;
import java.sql.SQLException;

/** What differs between the databases inside a transaction. */
interface SqlDialect {
  /**
   * All SQL is written in what SQLite and PostgreSQL share, but for four terms. {@code INTEGER
   * PRIMARY KEY} numbers its rows, {@code WITHOUT ROWID} is a hint, {@code now_ms()} is the
   * database's clock, and {@code started_ms()} is when its server last started.
   *
   * <p>A table's name may be given a prefix. So it stands only after FROM, JOIN, INTO, UPDATE,
   * TABLE, REFERENCES or an index's ON, and a column is qualified by an alias.
   */
  String translate(String sql);

  IOException explain(SQLException failure);
}
