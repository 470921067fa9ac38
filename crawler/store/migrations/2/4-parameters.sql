
-- What the site has shown of its parameters: see `urls.learned.Parameter`.
CREATE TABLE parameters (
    scope TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    dropped INTEGER NOT NULL,
    example TEXT NOT NULL,  -- a URL that showed it
    checked_run INTEGER NOT NULL,  -- 0 for a session id that is only presumed
    checked_at BIGINT NOT NULL,
    PRIMARY KEY (scope, name, value)
);

-- Links that lost a parameter, with which to check that it still changes nothing.
CREATE TABLE dropped_links (
    key BIGINT PRIMARY KEY,
    scope TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    url TEXT NOT NULL,
    twin TEXT NOT NULL,  -- the URL without the parameter
    page_key BIGINT NOT NULL,  -- of the page that the link was read as
    seen_run INTEGER NOT NULL,
    checked_run INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX dropped_links_by_parameter ON dropped_links (scope, name, value);
