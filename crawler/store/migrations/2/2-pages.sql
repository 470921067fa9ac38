CREATE TABLE slots (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL,
    restless_at BIGINT  -- when it last changed by itself on many pages
);

-- What came of requesting a page of this family twice.
CREATE TABLE second_looks (
    family TEXT PRIMARY KEY,
    noisy_slots TEXT NOT NULL,  -- JSON
    random_links INTEGER NOT NULL,
    looked_at BIGINT NOT NULL
);

-- What each family of addresses has given for its requests: see `traps.watch`.
DROP TABLE traps;
CREATE TABLE families (
    pattern TEXT PRIMARY KEY,
    debt INTEGER NOT NULL,
    finds INTEGER NOT NULL,
    wasted INTEGER NOT NULL,
    indexed INTEGER NOT NULL
);

-- The page that linked here, while only pages with nothing new do.
ALTER TABLE pages ADD COLUMN found_by INTEGER;
-- Why the page was not requested: a Reason, and the family.
ALTER TABLE pages ADD COLUMN skipped TEXT;
ALTER TABLE pages ADD COLUMN skipped_by TEXT;
ALTER TABLE pages ADD COLUMN by_script INTEGER NOT NULL DEFAULT 0;  -- only scripts link here
CREATE INDEX pages_by_script ON pages (id) WHERE by_script = 1;
CREATE INDEX pages_on_trust ON pages (id) WHERE found_by IS NOT NULL AND checked_at IS NULL;
CREATE INDEX pages_skipped ON pages (skipped_by) WHERE skipped_by IS NOT NULL;

ALTER TABLE answers ADD COLUMN dates TEXT;
ALTER TABLE answers ADD COLUMN mobile_url TEXT;
ALTER TABLE answers ADD COLUMN description_hash BIGINT;
ALTER TABLE answers ADD COLUMN latency_ms INTEGER;
-- Like fingerprint, sketch, text_length and article, these come from the site model.
ALTER TABLE answers ADD COLUMN kind TEXT;  -- a PageKind
ALTER TABLE answers ADD COLUMN edited_part TEXT;
-- What the page shows, by slot: see `page.blocks`. They outlive an answer that is no page.
ALTER TABLE answers ADD COLUMN stated_article INTEGER NOT NULL DEFAULT 0;
ALTER TABLE answers ADD COLUMN unassessed INTEGER NOT NULL DEFAULT 0;  -- 1 if new, 2 if read again
ALTER TABLE answers ADD COLUMN basis BIGINT;  -- blocks on another basis cannot be compared
ALTER TABLE answers ADD COLUMN blocks {blob};
ALTER TABLE answers ADD COLUMN earlier_blocks {blob};  -- as last published, where they differ
CREATE INDEX answers_unassessed ON answers (page_id) WHERE unassessed > 0;
CREATE INDEX answers_changed ON answers (page_id) WHERE earlier_blocks IS NOT NULL;

-- Until a page is read again it has no blocks, and what format 1 found of it stands.
UPDATE answers SET fingerprint = body_hash WHERE fingerprint IS NOT NULL;
UPDATE answers SET reason = 'trap', detail = barren
    WHERE reason IS NULL AND page_id IN (SELECT page_id FROM verdicts WHERE reason = 'trap');
UPDATE answers SET barren = 'repeat' WHERE barren IS NOT NULL;
UPDATE answers SET body_hash = NULL, options_hash = -1;
DELETE FROM metadata WHERE name = 'barren';

ALTER TABLE hosts DROP COLUMN missing;
ALTER TABLE hosts ADD COLUMN soft_404 TEXT;  -- a Soft404 as JSON
