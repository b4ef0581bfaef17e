-- Version 3 of the store; sqlite-schema-3.sql says what the columns mean.
ALTER TABLE levels ADD COLUMN identity bytewise NOT NULL DEFAULT '';
UPDATE levels SET identity = md5(concat(id, ' ', random(), ' ', clock_timestamp()));
CREATE UNIQUE INDEX levels_by_identity ON levels (identity);

ALTER TABLE retired_names ADD COLUMN identity bytewise;

CREATE TABLE level_events (
    identity bytewise NOT NULL,
    number BIGINT NOT NULL,
    action bytewise NOT NULL,
    name bytewise NOT NULL,
    revision BIGINT,
    author bytewise,
    request bytewise,
    created bytewise NOT NULL,
    PRIMARY KEY (identity, number)
);
