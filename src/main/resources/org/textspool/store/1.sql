-- One text for both databases; see SqlDialect for the few words that differ.
-- Times are milliseconds since 1970, unless a comment says otherwise. Flags are 0 or 1.

CREATE TABLE queue (
  id TEXT NOT NULL,
  -- The number of the last migration.
  version BIGINT NOT NULL,
  -- Keys the hashes that outlive a message's file.
  hash_key TEXT NOT NULL,
  -- That of the last run, for commands that are not given the setting.
  dedup_for BIGINT,
  -- The last event that sent_to has taken in.
  indexed_seq BIGINT,
  indexed_time BIGINT,
  -- The folder and the database where it was last used, by which a copy is noticed.
  folder_id TEXT,
  database_id TEXT,
  -- When this backup or copy was taken, until all that may have gone since is held.
  taken_at BIGINT
);

-- A row for each message file. It goes once the file has gone for good; the events remain.
CREATE TABLE message (
  id TEXT NOT NULL PRIMARY KEY,
  state TEXT NOT NULL,
  -- Raised when something changes that a sender may have acted on.
  revision BIGINT NOT NULL DEFAULT 0,
  -- Who has the file in hand, and owes the move to where the state says that it belongs.
  node TEXT,

  -- Where the file lies, or lay before it was claimed: queue, failed or held.
  folder TEXT NOT NULL,
  -- Both escaped as in FileName. They differ where the producer's own name was taken.
  name TEXT NOT NULL,
  file TEXT NOT NULL,
  size BIGINT NOT NULL,
  -- Both in nanoseconds. The first only tells whether the file must be read again.
  modified BIGINT NOT NULL,
  queued_at BIGINT NOT NULL,
  sha256 TEXT NOT NULL,

  -- What the file says. There is no recipient if it makes no sense. The text is never stored.
  recipient TEXT,
  ref TEXT,
  -- 0 is high, 1 normal and 2 low.
  priority BIGINT NOT NULL,
  send_at BIGINT,
  -- Where the recipient is, if the file says so.
  zone TEXT,
  key_hash BIGINT,
  text_hash BIGINT NOT NULL,
  sender TEXT,
  -- A hash of the recipient and the alertKey.
  alert BIGINT,
  -- Empty for none, here and in the other tables.
  team TEXT NOT NULL DEFAULT '',

  -- What a sender's settings make of it. The plan is a hash of those, and 0 until one has read it.
  plan BIGINT NOT NULL DEFAULT 0,
  -- The gateways to try, in order. Empty if it is to be dealt with by no request.
  route TEXT NOT NULL DEFAULT '',
  segments BIGINT NOT NULL DEFAULT 0,
  deadline BIGINT,
  repeat_hash BIGINT,
  -- Messages of one line go one at a time, by rank and then by age.
  line BIGINT,
  line_rank BIGINT NOT NULL DEFAULT 0,
  -- 0 if it may go now, -1 while it stands behind another in its line, and otherwise a time.
  due BIGINT NOT NULL DEFAULT 0,
  -- The limit that keeps it back.
  kept_by TEXT,
  kept_until BIGINT,
  -- For an alert: a limit has kept it back, and the message whose last request told of it too.
  waited BIGINT NOT NULL DEFAULT 0,
  digest TEXT,

  -- Why it has not gone.
  reason TEXT NOT NULL DEFAULT '',
  requests BIGINT NOT NULL DEFAULT 0,
  charged BIGINT NOT NULL DEFAULT 0,
  in_doubt BIGINT NOT NULL DEFAULT 0,
  unanswered BIGINT NOT NULL DEFAULT 0,
  deferrals BIGINT NOT NULL DEFAULT 0,
  trouble_since BIGINT,
  transliterated TEXT,
  cut_to BIGINT NOT NULL DEFAULT 0,
  retry_at BIGINT,
  deferred_by TEXT,
  -- The only gateway that it may use: one that may have it already, or that a person chose.
  bound_to TEXT,
  -- A person has asked for it to go, whatever went before under its key.
  released BIGINT NOT NULL DEFAULT 0,
  -- Its gateway has shown that it has the message.
  confirmed BIGINT NOT NULL DEFAULT 0,

  -- The last attempt, or null for none since it was queued or retried.
  result TEXT,
  left_at BIGINT,
  execution BIGINT,
  gateway TEXT,
  gateway_id TEXT,
  policy TEXT,
  receipt_asked BIGINT,
  doubt_wait BIGINT,
  -- When it was sent, failed, held, removed or withdrawn.
  ended_at BIGINT,

  CONSTRAINT known_state CHECK (state = 'waiting' OR state = 'sending' OR ended_at IS NOT NULL
    AND (state = 'sent' OR state = 'failed' OR state = 'held' OR state = 'removed'
      OR state = 'withdrawn')),
  CONSTRAINT sending_is_an_attempt CHECK (state <> 'sending'
    OR node IS NOT NULL AND left_at IS NOT NULL AND requests > 0),
  CONSTRAINT deletion_is_owed CHECK (state <> 'sent' AND state <> 'removed' OR node IS NOT NULL)
);
CREATE INDEX message_by_name ON message (name);
CREATE INDEX message_in_order ON message (due, route, team, (requests > 0), priority, queued_at,
  file, send_at, retry_at, kept_by)
  WHERE state = 'waiting';
CREATE INDEX message_by_key ON message (key_hash) WHERE key_hash IS NOT NULL;
CREATE INDEX message_by_alert ON message (alert, queued_at) WHERE alert IS NOT NULL;
CREATE INDEX message_by_digest ON message (digest) WHERE digest IS NOT NULL;
CREATE INDEX message_urgent ON message (queued_at) WHERE priority = 0;
CREATE INDEX message_in_line ON message (line, line_rank, queued_at, file) WHERE line IS NOT NULL;
CREATE INDEX message_by_deadline ON message (deadline) WHERE deadline IS NOT NULL;
CREATE INDEX message_kept_back ON message (kept_by) WHERE kept_by IS NOT NULL;
CREATE INDEX message_deferred ON message (retry_at) WHERE retry_at IS NOT NULL;
CREATE INDEX message_in_doubt ON message (left_at) WHERE in_doubt > 0;

-- For looks at a large backlog. A plain message is in it only while its request is under way.
CREATE INDEX message_apart ON message (state) WHERE state = 'sending' OR state = 'failed'
  OR state = 'held' OR reason <> '' OR send_at IS NOT NULL OR retry_at IS NOT NULL
  OR kept_by IS NOT NULL;

-- When a look last checked every file of a large folder, and the folder's time of change then.
CREATE TABLE folder_check (
  folder TEXT NOT NULL PRIMARY KEY,
  stamp BIGINT NOT NULL,
  checked_at BIGINT NOT NULL
);

-- The texts that have gone, or may have, under a dedupKey or within repeat-window.
CREATE TABLE dedup_key (
  -- Of the recipient with the key, or with the text. Both hashes are keyed with queue.hash_key.
  hash BIGINT NOT NULL,
  text_hash BIGINT NOT NULL,
  -- sent, dropped or in-doubt
  fate TEXT NOT NULL,
  message TEXT NOT NULL,
  since BIGINT NOT NULL,
  keep_until BIGINT NOT NULL,
  PRIMARY KEY (hash, text_hash)
) WITHOUT ROWID;

-- The latest that a recipient has been told about an alert.
CREATE TABLE alert (
  hash BIGINT NOT NULL PRIMARY KEY,
  -- Both from the row of the message that said it. The hash is keyed with the queue's secret.
  queued_at BIGINT NOT NULL,
  text_hash BIGINT NOT NULL,
  -- That message, or the digest that it went in.
  message TEXT NOT NULL,
  sent_at BIGINT NOT NULL,
  -- A keyed hash of the recipient, by which erase finds the row.
  phone BIGINT NOT NULL
);

-- What has been spent of recipient-rate, with a row for each moment, and of daily-limit.
CREATE TABLE allowance (
  -- Of the limit's name with the recipient, or with the date. Keyed with queue.hash_key.
  hash BIGINT NOT NULL,
  spent_at BIGINT NOT NULL,
  amount BIGINT NOT NULL,
  keep_until BIGINT NOT NULL,
  PRIMARY KEY (hash, spent_at)
) WITHOUT ROWID;

-- The history. Rows are numbered in the order of their commits.
CREATE TABLE event (
  seq INTEGER PRIMARY KEY,
  time BIGINT NOT NULL,
  kind TEXT NOT NULL,
  message TEXT NOT NULL,
  -- As a person reads it.
  file TEXT NOT NULL,
  execution BIGINT,
  reason TEXT,
  person TEXT,
  team TEXT NOT NULL DEFAULT '',
  attempt BIGINT,
  gateway TEXT,
  gateway_id TEXT,
  receipt_asked BIGINT,
  reply TEXT,
  unsubscribed BIGINT,
  sender TEXT,
  recipient TEXT,
  ref TEXT,
  transliterated TEXT,
  cut_to BIGINT,
  text_hash TEXT,
  segments BIGINT,
  encoding TEXT,
  text TEXT
);
CREATE INDEX event_by_message ON event (message);
CREATE INDEX event_by_time ON event (time);

-- Counts all events ever, also those that have expired or were not kept.
CREATE TABLE counter (
  kind TEXT NOT NULL,
  gateway TEXT NOT NULL,
  total BIGINT NOT NULL,
  latest BIGINT NOT NULL,
  team TEXT NOT NULL DEFAULT '',
  PRIMARY KEY (kind, gateway, team)
) WITHOUT ROWID;

-- A process that sends, or a command that moves files.
CREATE TABLE node (
  token TEXT NOT NULL PRIMARY KEY,
  role TEXT NOT NULL,
  host TEXT NOT NULL,
  pid BIGINT NOT NULL,
  user_name TEXT NOT NULL,
  since BIGINT NOT NULL,
  workers BIGINT NOT NULL,
  -- By the database's clock.
  heartbeat BIGINT NOT NULL,
  stop BIGINT NOT NULL DEFAULT 0,
  -- The others have taken it for dead, and none of its writes counts any more.
  evicted BIGINT NOT NULL DEFAULT 0,
  -- The node that finishes what it had in hand.
  recovered_by TEXT,
  -- Keyed hashes of the numbers that were erased since it last stored a report.
  erased TEXT NOT NULL DEFAULT ''
);

-- A job that only one process does at a time.
CREATE TABLE lease (
  name TEXT NOT NULL PRIMARY KEY,
  holder TEXT NOT NULL,
  host TEXT NOT NULL,
  pid BIGINT NOT NULL,
  -- By the database's clock.
  renewed BIGINT NOT NULL
);

-- What a person has paused. An empty gateway or team stands for all.
CREATE TABLE pause (
  gateway TEXT NOT NULL,
  team TEXT NOT NULL,
  person TEXT NOT NULL,
  reason TEXT NOT NULL,
  since BIGINT NOT NULL,
  -- The team has set it itself, and so may end it.
  own BIGINT NOT NULL DEFAULT 0,
  PRIMARY KEY (gateway, team)
) WITHOUT ROWID;

-- Gateways and executions.

-- How a sender is doing. The row of the last one stays, for status and for its successor.
CREATE TABLE node_status (
  node TEXT NOT NULL PRIMARY KEY,
  -- Still 1 after a crash.
  running BIGINT NOT NULL,
  written BIGINT NOT NULL,
  sent BIGINT NOT NULL,
  -- Why its last execution failed.
  problem TEXT,
  quiet_hours_end BIGINT,
  oldest_due BIGINT
);

-- Each gateway as a row of node_status has seen it.
CREATE TABLE gateway (
  node TEXT NOT NULL,
  -- Its place in the settings.
  place BIGINT NOT NULL,
  name TEXT NOT NULL,
  per_second DOUBLE PRECISION,
  concurrency BIGINT NOT NULL,
  why TEXT NOT NULL,
  quiet_until BIGINT,
  down_since BIGINT,
  down_for TEXT,
  up_since BIGINT,
  -- What the pacer has learnt, as a JSON object of numbers.
  learnt TEXT NOT NULL,
  PRIMARY KEY (node, place)
) WITHOUT ROWID;

-- What no job repository can tell. With a node, it is the counts of an execution that is running
-- or was killed. Without, it is an ended execution of the command line, for a server's page.
CREATE TABLE execution_counts (
  -- The second in which it was created, a hyphen and its number.
  execution TEXT NOT NULL PRIMARY KEY,
  node TEXT,
  written BIGINT NOT NULL,
  json TEXT NOT NULL
);

-- (end of gateways and executions)

-- Hooks.

-- The hooks that events are kept for. Their URLs, secrets and commands are never stored.
CREATE TABLE hook (
  name TEXT NOT NULL PRIMARY KEY,
  -- Those that it takes, each between commas. Empty for all.
  types TEXT NOT NULL,
  -- It takes only this team's. Empty for all.
  team TEXT NOT NULL DEFAULT '',
  failing BIGINT NOT NULL DEFAULT 0,
  -- The last one, even if all has been well since.
  error TEXT,
  error_at BIGINT,
  -- Of how many days it never got all events, and the last of them, in days since 1970.
  lost_days BIGINT NOT NULL DEFAULT 0,
  last_lost_day BIGINT NOT NULL DEFAULT 0
);

-- Where, and for which of Kannel's types, the program that queued a message wants a call.
CREATE TABLE dlr_request (
  message TEXT NOT NULL PRIMARY KEY,
  hook TEXT NOT NULL,
  url TEXT NOT NULL,
  mask BIGINT NOT NULL,
  since BIGINT NOT NULL
);

-- A row for each event that a hook has yet to take, written in the transaction of the event.
CREATE TABLE outbox (
  seq INTEGER PRIMARY KEY,
  hook TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'new',
  type TEXT NOT NULL,
  -- The message, gateway or number whose events must stay in order.
  subject TEXT NOT NULL,
  time BIGINT NOT NULL,
  data TEXT NOT NULL,
  refused_since BIGINT,
  refusals BIGINT NOT NULL DEFAULT 0,
  due BIGINT NOT NULL DEFAULT 0,
  -- The hook has taken another event since it last refused this one.
  overtaken BIGINT NOT NULL DEFAULT 0,
  -- How often it was refused after being overtaken.
  strikes BIGINT NOT NULL DEFAULT 0,
  reason TEXT,
  CONSTRAINT known_outbox_state CHECK (state = 'new'
    OR state = 'refused' AND refused_since IS NOT NULL OR state = 'aside' AND reason IS NOT NULL)
);
CREATE INDEX outbox_in_order ON outbox (hook, state, due, seq);
CREATE INDEX outbox_refused ON outbox (hook, subject) WHERE state = 'refused';

-- Each gateway's last outage, which outlasts the process that saw it.
CREATE TABLE outage (
  gateway TEXT NOT NULL PRIMARY KEY,
  reason TEXT NOT NULL,
  -- null if an earlier release noted it
  since BIGINT,
  ended BIGINT,
  -- whether hooks have heard that the gateway is down
  told BIGINT NOT NULL DEFAULT 0
);

-- (end of hooks)

-- Receipts.

-- What gateways have said of messages, as it came, repeats included.
CREATE TABLE receipt (
  seq INTEGER PRIMARY KEY,
  time BIGINT NOT NULL,
  -- Empty while only the gateway's id for it is known.
  message TEXT NOT NULL,
  gateway TEXT NOT NULL,
  gateway_id TEXT,
  -- passing, delivered or undelivered
  state TEXT NOT NULL,
  proves_taken BIGINT NOT NULL,
  reason TEXT NOT NULL,
  -- Null if it speaks for the whole message.
  part TEXT,
  parts BIGINT NOT NULL,
  unsubscribed BIGINT NOT NULL,
  -- The gateway's id without case and leading zeros.
  gateway_key TEXT,
  -- Whether it is known which message it is about.
  matched BIGINT NOT NULL
);
CREATE INDEX receipt_by_message ON receipt (message);
CREATE INDEX receipt_unmatched ON receipt (gateway, gateway_key) WHERE matched = 0;
CREATE INDEX receipt_by_time ON receipt (time);

-- A sent message for which a receipt was asked. The history may be off, so this stands alone.
CREATE TABLE delivery (
  message TEXT NOT NULL PRIMARY KEY,
  -- The kind of its latest event: sent, delivered or undelivered.
  state TEXT NOT NULL,
  sent_at BIGINT NOT NULL,
  keep_until BIGINT NOT NULL,
  -- Its gateway is asked about it one receipt-poll after this time.
  poll_from BIGINT NOT NULL,
  team TEXT NOT NULL DEFAULT '',
  gateway TEXT NOT NULL,
  gateway_id TEXT,
  segments BIGINT NOT NULL,
  encoding TEXT,
  -- What its events repeat. All are null once no further event can come.
  file TEXT,
  sender TEXT,
  recipient TEXT,
  ref TEXT,
  -- What a receipt that quotes the text is known by. See Echo.
  sketch TEXT,
  -- As in receipt.
  gateway_key TEXT
);
CREATE INDEX delivery_by_gateway_key ON delivery (gateway_key) WHERE gateway_key IS NOT NULL;
CREATE INDEX delivery_to_poll ON delivery (gateway, poll_from) WHERE state = 'sent';
CREATE INDEX delivery_by_age ON delivery (keep_until);

-- (end of receipts)

-- Replies and opt-outs.

-- A reply that the history keeps, or that waits for a person.
CREATE TABLE reply (
  -- Rises with each commit, also after every row has expired.
  seq BIGINT NOT NULL PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  sender TEXT NOT NULL,
  recipient TEXT NOT NULL,
  text TEXT,
  -- By the gateway's clock, if it gave a time.
  received_at BIGINT NOT NULL,
  gateway TEXT NOT NULL,
  incomplete BIGINT NOT NULL,
  is_binary BIGINT NOT NULL,
  -- Since when the history has it, or null if it is not to.
  kept_since BIGINT,
  possible_stop BIGINT NOT NULL DEFAULT 0,
  -- It is a possible STOP, and no person has decided on it.
  undecided BIGINT NOT NULL DEFAULT 0,
  team TEXT NOT NULL DEFAULT '',
  -- The message that it answers, and that message's ref.
  message TEXT,
  ref TEXT,
  -- What it says, as Keywords folds it, if that is short and may be kept.
  keyword TEXT,
  -- It put its sender on the opt-out list.
  opted_out BIGINT NOT NULL DEFAULT 0,
  CONSTRAINT kept_or_undecided CHECK (kept_since IS NOT NULL OR undecided = 1)
);
CREATE INDEX reply_by_time ON reply (received_at, seq);
CREATE INDEX reply_by_sender ON reply (sender, received_at);
CREATE INDEX reply_by_age ON reply (kept_since);
CREATE INDEX reply_undecided ON reply (received_at, seq) WHERE undecided = 1;
CREATE INDEX reply_by_message ON reply (message);

-- What reports count of a reply that was erased, or removed by retention.
CREATE TABLE erased_reply (
  time BIGINT NOT NULL,
  gateway TEXT NOT NULL,
  -- Only its country, or empty.
  sender TEXT NOT NULL,
  team TEXT NOT NULL,
  opted_out BIGINT NOT NULL
);
CREATE INDEX erased_reply_by_time ON erased_reply (time);

-- A file that is owed: a reply's to incoming/, or an automatic answer's to the queue.
CREATE TABLE owed_file (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  -- First what it is to say, and then the name of the draft that says it.
  content TEXT,
  draft TEXT
);

-- The messages that went to each number within reply-window. See SentTo.
CREATE TABLE sent_to (
  recipient TEXT NOT NULL,
  sent_at BIGINT NOT NULL,
  message TEXT NOT NULL,
  ref TEXT,
  team TEXT NOT NULL,
  keep_until BIGINT NOT NULL,
  PRIMARY KEY (recipient, sent_at, message)
) WITHOUT ROWID;

-- Each text or part that a gateway brought lately. Unless it waits for other parts, it has only its
-- id and time, by which a repeat is known.
CREATE TABLE reply_part (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  since BIGINT NOT NULL,
  -- Shared by the parts that belong together.
  name TEXT,
  place BIGINT,
  total BIGINT,
  from_number BIGINT,
  reply_id TEXT,
  sender TEXT,
  recipient TEXT,
  -- UTF-16 in hex, since a part can end in half a character.
  text TEXT,
  received_at BIGINT,
  gateway TEXT,
  is_binary BIGINT
);
CREATE INDEX reply_part_by_name ON reply_part (name) WHERE name IS NOT NULL;
CREATE INDEX reply_part_by_age ON reply_part (since);

-- The last change for each number. It stays when the number leaves the list.
CREATE TABLE opt_out (
  -- For a person who was erased, # and a keyed hash.
  number TEXT NOT NULL PRIMARY KEY,
  in_force BIGINT NOT NULL,
  since BIGINT NOT NULL DEFAULT 0,
  source TEXT NOT NULL DEFAULT 'operator',
  reason TEXT NOT NULL DEFAULT '',
  -- The operator, or the gateway that the news came through.
  changed_by TEXT NOT NULL DEFAULT '',
  -- When, by a gateway's clock, the number last asked to stop or to start.
  stated_at BIGINT NOT NULL DEFAULT 0,
  -- The id and the SHA-256 of the one file that may go all the same, until it has gone.
  confirmation TEXT,
  confirmation_sha256 TEXT
) WITHOUT ROWID;
CREATE INDEX opt_out_by_time ON opt_out (since, number) WHERE in_force = 1;

-- (end of replies and opt-outs)

-- Accounts and requests.

-- The browsers that are signed in to serve.
CREATE TABLE login (
  token_sha256 TEXT NOT NULL PRIMARY KEY,
  password_sha256 TEXT NOT NULL,
  keep_until BIGINT NOT NULL
);

-- Who may log in to serve.
CREATE TABLE account (
  name TEXT NOT NULL PRIMARY KEY,
  -- sender, reader or operator
  role TEXT NOT NULL,
  password_sha256 TEXT NOT NULL,
  team TEXT NOT NULL DEFAULT ''
);

-- The requests that were queued under an idempotency key.
CREATE TABLE request_key (
  -- The SHA-256 of the user's name, a line feed and the key, keyed with queue.hash_key.
  hash TEXT NOT NULL PRIMARY KEY,
  -- A keyed digest, which tells a repeat from another request under the same key.
  request TEXT NOT NULL,
  answer TEXT NOT NULL,
  -- The name under which its files were staged. This row commits them.
  batch TEXT NOT NULL UNIQUE,
  keep_until BIGINT NOT NULL
);

-- The rows of an import that drop --import has dropped, until the folder .imports has them too.
CREATE TABLE taken_back (
  import_id TEXT NOT NULL,
  number BIGINT NOT NULL,
  PRIMARY KEY (import_id, number)
) WITHOUT ROWID;

-- (end of accounts and requests)

-- What enqueue --replace keeps equal to a sheet. Its id ends the id of each of its messages.
CREATE TABLE campaign (
  id TEXT NOT NULL PRIMARY KEY,
  -- Empty for none.
  team TEXT NOT NULL,
  name TEXT NOT NULL,
  -- The option dedup-key as it was typed.
  keyed_by TEXT NOT NULL,
  updated_at BIGINT NOT NULL,
  UNIQUE (team, name)
);

-- A row of a campaign's sheet. The hashes are keyed with queue.hash_key.
CREATE TABLE campaign_row (
  campaign TEXT NOT NULL,
  -- Of the recipient with the key, and of the key alone.
  hash BIGINT NOT NULL,
  key_hash BIGINT NOT NULL,
  -- A hash of all that its message says, and 0 once the row has left the sheet.
  version BIGINT NOT NULL,
  left_at BIGINT,
  -- The only message that may go, and the one that may have gone.
  message TEXT,
  went TEXT,
  PRIMARY KEY (campaign, hash)
) WITHOUT ROWID;
CREATE INDEX campaign_row_by_message ON campaign_row (message);
CREATE INDEX campaign_row_by_went ON campaign_row (went) WHERE went IS NOT NULL;
CREATE INDEX campaign_row_by_age ON campaign_row (left_at) WHERE left_at IS NOT NULL;
