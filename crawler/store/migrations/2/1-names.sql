ALTER TABLE facts RENAME TO metadata;
ALTER TABLE remarks RENAME TO warnings;
ALTER TABLE places RENAME TO link_depths;
ALTER TABLE pages RENAME COLUMN doubted TO quarantined;
ALTER TABLE answers RENAME COLUMN reading TO options_hash;
ALTER TABLE workers RENAME COLUMN turns TO fencing_token;
UPDATE metadata SET name = 'options_hash' WHERE name = 'reading';
UPDATE metadata SET value = replace(value, ', "lead": ', ', "coordinator": ') WHERE name = 'plan';
