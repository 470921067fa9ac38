-- A page's date in the site's own sitemap, and in its feed, where that can be believed.
ALTER TABLE pages ADD COLUMN sitemap_time BIGINT;
ALTER TABLE pages ADD COLUMN feed_time BIGINT;
-- The feed that names it now. Unlike a sitemap, a feed does not vouch for its pages.
ALTER TABLE pages ADD COLUMN feed_id INTEGER;
CREATE INDEX pages_by_feed ON pages (feed_id) WHERE feed_id IS NOT NULL;

-- The sources of a listing's date as last seen: one that has not changed gives no new date.
ALTER TABLE listings DROP COLUMN stated;
ALTER TABLE listings DROP COLUMN fingerprint;
ALTER TABLE listings ADD COLUMN dates TEXT;
ALTER TABLE listings ADD COLUMN header_time BIGINT;
ALTER TABLE listings ADD COLUMN sitemap_time BIGINT;
UPDATE listings SET header_time =
    (SELECT answers.header_time FROM answers WHERE answers.page_id = listings.page_id);

-- The text in the page that gave lastmod, and its slot or its name in markup.
ALTER TABLE listings ADD COLUMN date_text TEXT;
ALTER TABLE listings ADD COLUMN date_slot TEXT;
-- The slot of the content that last changed.
ALTER TABLE listings ADD COLUMN edited_part TEXT;

CREATE TABLE date_slots (
    slot TEXT PRIMARY KEY,
    role TEXT NOT NULL,  -- a SlotRole
    pages INTEGER NOT NULL,
    day INTEGER
);

ALTER TABLE documents ADD COLUMN feed INTEGER NOT NULL DEFAULT 0;
-- Of the body as last taken in, for servers that send no validators.
ALTER TABLE documents ADD COLUMN digest TEXT;
-- What its index said of it when it was last read.
ALTER TABLE documents ADD COLUMN index_lastmod TEXT;
-- Sitemaps are read again, for their dates.
UPDATE documents SET etag = NULL, last_modified = NULL WHERE url NOT LIKE '%/robots.txt';
