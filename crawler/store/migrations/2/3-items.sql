-- The pages that the user's item pipelines dropped in the last run.
CREATE TABLE dropped_pages (page_id INTEGER PRIMARY KEY, detail TEXT NOT NULL);
