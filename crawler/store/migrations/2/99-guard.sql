-- This file comes last, because earlier_answers takes the columns that answers has by then.

ALTER TABLE answers ADD COLUMN says_unavailable INTEGER NOT NULL DEFAULT 0;  -- an Unavailable

-- What a changed answer has replaced since the last published run, in case it proves false.
CREATE TABLE earlier_answers AS SELECT * FROM answers WHERE 1 = 0;
CREATE UNIQUE INDEX earlier_answers_by_page ON earlier_answers (page_id);
CREATE TABLE earlier_pages (
    page_id INTEGER PRIMARY KEY,
    failing_since BIGINT,
    quarantined INTEGER NOT NULL,
    targets {blob}
);

-- Pages whose 404 or 410 has not been checked by a lone request.
CREATE TABLE unconfirmed (page_id INTEGER PRIMARY KEY);

-- Addresses where an engine's spider got 404 or 410, until a crawl has requested them.
CREATE TABLE reported_missing (key BIGINT PRIMARY KEY, url TEXT NOT NULL);

-- New pages that wait for --accept-changes.
CREATE TABLE flood_pages (
    page_id INTEGER PRIMARY KEY,
    pattern TEXT NOT NULL,
    source TEXT NOT NULL  -- the listed page that leads to it, if one does
);

ALTER TABLE runs ADD COLUMN concurrency_limit INTEGER;  -- for a site that errs when it is busy
ALTER TABLE runs ADD COLUMN growth BIGINT;  -- URLs added; NULL during a first pass

-- Format 1 listed pages that are now left out as junk.
INSERT INTO metadata SELECT 'last_format_1_run', CAST(id AS TEXT) FROM runs ORDER BY id DESC LIMIT 1;

-- The table `unconfirmed` has taken its place.
ALTER TABLE frontier DROP COLUMN missed;
