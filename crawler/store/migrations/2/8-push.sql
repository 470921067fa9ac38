-- A PushMark: what the owner's rules, or `push --url`, say about pushing the page.
ALTER TABLE pages ADD COLUMN push_mark INTEGER;
CREATE INDEX pages_by_push_mark ON pages (push_mark) WHERE push_mark IS NOT NULL;

DROP INDEX listings_best;
CREATE INDEX listings_best
    ON listings (profile, article, (coalesce(lastmod, 0)) DESC, run DESC, first_depth);

-- Where each listed page was before the site moved to another origin.
CREATE TABLE old_addresses (
    page_id INTEGER PRIMARY KEY,
    url TEXT {bytewise} NOT NULL,
    moved_at BIGINT NOT NULL,
    checked_at BIGINT NOT NULL DEFAULT 0,
    target TEXT  -- where it answered 301 to when it was last checked
);
INSERT INTO metadata SELECT 'files_origin', value FROM metadata WHERE name = 'origin';
