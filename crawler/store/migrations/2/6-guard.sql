-- Addresses where an engine's spider got 404 or 410, until a crawl has requested them.
CREATE TABLE reported_missing (key BIGINT PRIMARY KEY, url TEXT NOT NULL);
