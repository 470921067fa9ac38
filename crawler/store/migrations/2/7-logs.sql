
-- What the access logs say of each address, by URL key, so that it needs no row in `pages`.
CREATE TABLE spider_urls (
    engine TEXT NOT NULL,
    key BIGINT NOT NULL,
    url TEXT {bytewise} NOT NULL,
    family TEXT {bytewise} NOT NULL,  -- empty for a file that is no page
    visits BIGINT NOT NULL,
    first_visit_at BIGINT NOT NULL,
    last_visit_at BIGINT NOT NULL,
    last_status INTEGER NOT NULL,
    fetched_at BIGINT,  -- the last visit that got 200 or 304
    verified INTEGER NOT NULL,  -- DNS vouched for one of the visits
    reported INTEGER NOT NULL DEFAULT 0,  -- its last visit was considered for the dead links
    PRIMARY KEY (engine, key)
) {clustered};

CREATE TABLE spider_totals (
    engine TEXT PRIMARY KEY,
    visits BIGINT NOT NULL,
    errors BIGINT NOT NULL,
    first_visit_at BIGINT NOT NULL,
    last_visit_at BIGINT NOT NULL
);

-- The newest visits that were counted, so that none counts twice: see `logs.formats.Hit`.
CREATE TABLE spider_visits (id BIGINT PRIMARY KEY) {clustered};

-- Visits that wait until DNS says whose they are.
CREATE TABLE pending_visits (
    id BIGINT PRIMARY KEY,
    engine TEXT NOT NULL,
    address TEXT NOT NULL,
    url TEXT NOT NULL,
    status INTEGER NOT NULL,
    since BIGINT NOT NULL
) {clustered};

-- What DNS said of a client's address, by its hash.
CREATE TABLE spider_addresses (
    key BIGINT PRIMARY KEY,
    engine TEXT NOT NULL,  -- empty if it is no engine's
    expires_at BIGINT NOT NULL
) {clustered};

-- How far each log was read, by a hash of its first line, which outlives renaming and gzip.
CREATE TABLE log_bookmarks (
    key BIGINT PRIMARY KEY,
    bookmark TEXT NOT NULL,  -- JSON
    used_at BIGINT NOT NULL
) {clustered};
