-- Facts about the site as a whole, as JSON: origin, folder, the last options without secrets.
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE runs (
    id {serial},
    quick INTEGER NOT NULL,
    status TEXT NOT NULL,  -- a RunStatus
    started_at BIGINT NOT NULL,
    ended_at BIGINT,
    summary TEXT,  -- a Summary as JSON, once done or held
    error TEXT,
    requests BIGINT NOT NULL DEFAULT 0,
    unchanged BIGINT NOT NULL DEFAULT 0,
    failures BIGINT NOT NULL DEFAULT 0,
    bytes BIGINT NOT NULL DEFAULT 0,
    rechecks BIGINT NOT NULL DEFAULT 0,  -- known pages that a quick run may still ask for
    paused_until DOUBLE PRECISION NOT NULL DEFAULT 0,
    backoffs INTEGER NOT NULL DEFAULT 0,
    stopped TEXT  -- a Stop; workers leave once it is set
);

CREATE TABLE workers (
    id {serial},
    name TEXT NOT NULL,  -- its process or its Scrapyd job
    turns BIGINT NOT NULL DEFAULT 0,  -- rises with each of its transactions
    surveying TEXT,  -- the origin whose robots.txt and sitemaps it last took on
    slots INTEGER  -- its part of the requests in flight; NULL unless it fetches
);

-- Things that a run noticed, for its summary: hash routes, blocked origins.
CREATE TABLE remarks (kind TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (kind, value));

-- robots.txt files and the site's own sitemaps.
CREATE TABLE documents (
    id {serial},
    url TEXT NOT NULL UNIQUE,
    etag TEXT,
    last_modified TEXT,
    body {blob} NOT NULL  -- robots.txt itself; of a sitemap, the sitemaps that it names
);

CREATE TABLE hosts (
    origin TEXT PRIMARY KEY,
    run INTEGER NOT NULL,
    robots {blob},  -- the robots.txt in force; NULL if it could not be read
    missing BIGINT  -- the signature of its soft 404
);

-- Every address of the site that something pointed at, requested or not.
CREATE TABLE pages (
    id {serial},
    key BIGINT NOT NULL UNIQUE,
    url TEXT {bytewise} NOT NULL,
    hops INTEGER NOT NULL DEFAULT 0,  -- redirects in a row that led here
    seeded INTEGER NOT NULL DEFAULT 0,  -- a Seeded
    sitemap_id INTEGER,  -- the document that names it
    checked_run INTEGER,
    checked_at BIGINT,
    failing_since BIGINT,
    failure TEXT,  -- a status or a Fault, then the details
    doubted INTEGER NOT NULL DEFAULT 0,  -- last checked by a run that was held back
    yielded_at BIGINT  -- when a re-check last showed a new link
);
CREATE INDEX pages_by_sitemap ON pages (sitemap_id) WHERE sitemap_id IS NOT NULL;

-- The last real answer of a page. A failure or a 304 leaves it as it is.
CREATE TABLE answers (
    page_id INTEGER PRIMARY KEY,
    answered_at BIGINT NOT NULL,
    reading INTEGER NOT NULL,  -- stands for the options that it was read under
    status INTEGER NOT NULL,
    reason TEXT,  -- a Reason that the answer alone gives
    detail TEXT,
    target TEXT,  -- where it redirects to, else its canonical if that is another URL
    noindex TEXT,  -- JSON: the tag or header by robot name
    etag TEXT,
    last_modified TEXT,
    header_time BIGINT,  -- Last-Modified, where it can be true
    modified BIGINT,
    published BIGINT,
    body_hash BIGINT,
    fingerprint BIGINT,
    sketch BIGINT,
    text_length INTEGER,
    title TEXT,
    article INTEGER NOT NULL,
    device TEXT,
    rendered INTEGER NOT NULL,  -- a Rendered
    barren TEXT,  -- the trap pattern in which it gave nothing new
    extras TEXT  -- JSON: Extras
);

-- The ids of the pages that a page links or redirects to: see `store.links`.
CREATE TABLE links (page_id INTEGER PRIMARY KEY, targets {blob} NOT NULL);

CREATE TABLE frontier (
    page_id INTEGER PRIMARY KEY,
    rank BIGINT NOT NULL,
    worker INTEGER,  -- who holds the lease
    ready_at DOUBLE PRECISION NOT NULL DEFAULT 0,
    tries INTEGER NOT NULL DEFAULT 0,
    missed INTEGER NOT NULL DEFAULT 0,  -- it answered 404 or 410 once in this run
    deaths INTEGER NOT NULL DEFAULT 0  -- workers that died holding it
);
CREATE INDEX frontier_order ON frontier (rank, page_id);
CREATE INDEX frontier_leases ON frontier (worker) WHERE worker IS NOT NULL;

CREATE TABLE traps (
    pattern TEXT PRIMARY KEY,
    admitted INTEGER NOT NULL,  -- links followed on trust
    refused INTEGER NOT NULL
);

-- Where a page stands in the link graph.
CREATE TABLE places (
    page_id INTEGER PRIMARY KEY,
    depth INTEGER,  -- clicks from the start page; NULL if no path leads here
    parent_id INTEGER,  -- a page that links to it: the step before on a shortest path
    fanout INTEGER NOT NULL  -- pages that are reached mainly through it
);

-- Why a page did not qualify in the last run, even one that was held back.
CREATE TABLE verdicts (
    profile TEXT NOT NULL,
    page_id INTEGER NOT NULL,
    reason TEXT NOT NULL,
    detail TEXT NOT NULL,
    PRIMARY KEY (profile, page_id)
) {clustered};

CREATE TABLE ignored_canonicals (page_id INTEGER PRIMARY KEY, cause TEXT NOT NULL);

-- What is published. Only a run that the guard lets through changes it.
CREATE TABLE listings (
    profile TEXT NOT NULL,
    page_id INTEGER NOT NULL,
    run INTEGER NOT NULL,  -- files are ordered by run, first_depth and URL
    first_depth INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    article INTEGER NOT NULL,  -- 0 for a list page
    lastmod BIGINT,
    lastmod_source TEXT,  -- modified, header, published or seen
    change_interval BIGINT,  -- the estimate behind changefreq
    changed_at BIGINT NOT NULL,  -- when it was listed, or last seen to change
    changed_run INTEGER NOT NULL,
    fingerprint BIGINT NOT NULL,
    stated BIGINT,
    rendered INTEGER NOT NULL,
    device TEXT,
    extras TEXT,
    PRIMARY KEY (profile, page_id)
) {clustered};

-- URLs that left a profile's files, for a limited time.
CREATE TABLE removals (
    profile TEXT NOT NULL,
    key BIGINT NOT NULL,
    url TEXT {bytewise} NOT NULL,
    run INTEGER NOT NULL,
    removed_at BIGINT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (profile, key)
);

CREATE TABLE dead_links (page_id INTEGER PRIMARY KEY, since BIGINT NOT NULL);

-- What each engine was sent, by URL key, so that it outlives the page.
CREATE TABLE pushes (
    engine TEXT NOT NULL,
    key BIGINT NOT NULL,
    state TEXT NOT NULL,  -- a PushState
    run INTEGER NOT NULL,  -- the run whose news it carried
    pushed_at BIGINT NOT NULL,
    quota BIGINT,  -- what was left before a call whose answer is still missing
    PRIMARY KEY (engine, key)
) {clustered};
CREATE INDEX listings_best
    ON listings (profile, run DESC, article DESC, (coalesce(lastmod, 0)) DESC, first_depth);
