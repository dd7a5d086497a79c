-- One statement, under a lock, because nodes may start at the same moment.
DO $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('textspool schema'));
  IF to_regclass('textspool_queue') IS NULL THEN
    CREATE TABLE textspool_queue (
      id text PRIMARY KEY,
      format integer NOT NULL
    );
    CREATE TABLE textspool_node (
      token text PRIMARY KEY,
      queue text NOT NULL REFERENCES textspool_queue ON DELETE CASCADE,
      holder text NOT NULL,
      heartbeat timestamptz NOT NULL,
      stop boolean NOT NULL DEFAULT false
    );
    CREATE TABLE textspool_attempt (
      queue text NOT NULL REFERENCES textspool_queue ON DELETE CASCADE,
      id text NOT NULL,
      node text NOT NULL,
      waiting_as text,
      requests integer NOT NULL,
      entry text NOT NULL,
      written timestamptz NOT NULL,
      PRIMARY KEY (queue, id)
    );
    CREATE INDEX ON textspool_attempt (queue, waiting_as) WHERE waiting_as IS NOT NULL;
    -- Unlogged: a budget is worth nothing after a restart, and this spares each request a sync.
    CREATE UNLOGGED TABLE textspool_budget (
      queue text NOT NULL REFERENCES textspool_queue ON DELETE CASCADE,
      gateway text NOT NULL,
      free_at timestamptz NOT NULL,
      PRIMARY KEY (queue, gateway)
    );
  END IF;
END
$$
