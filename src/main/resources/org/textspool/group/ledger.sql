-- One statement, under a lock, because nodes may need the table at the same moment.
DO $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('textspool schema'));
  IF to_regclass('textspool_ledger') IS NULL THEN
    CREATE TABLE textspool_ledger (
      queue text NOT NULL REFERENCES textspool_queue ON DELETE CASCADE,
      key bigint NOT NULL,
      value text NOT NULL,
      -- Milliseconds since 1970, by the clock of the node that wrote it.
      keep_until bigint NOT NULL,
      PRIMARY KEY (queue, key)
    );
    CREATE INDEX ON textspool_ledger (queue, keep_until);
  END IF;
END
$$
