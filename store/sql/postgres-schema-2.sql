-- Version 2 of the store; sqlite-schema-2.sql says what the columns mean.
ALTER TABLE tracks ADD COLUMN features_version bytewise NOT NULL DEFAULT '';
ALTER TABLE tracks ADD COLUMN replaced_version bytewise NOT NULL DEFAULT '';
ALTER TABLE tracks ADD COLUMN analysis_is_dated BIGINT NOT NULL DEFAULT 0;
CREATE INDEX tracks_by_features ON tracks (status, features_version);

CREATE TABLE refreshes (
    track bytewise PRIMARY KEY REFERENCES tracks (id) ON DELETE CASCADE,
    claim bytewise NOT NULL,
    lease DOUBLE PRECISION NOT NULL,
    error bytewise,
    failed_version bytewise
);

ALTER TABLE recipes ADD COLUMN built_in bytewise;
UPDATE recipes SET built_in = replace(CAST(recipe AS json) ->> 'extends', '@1', '') || '@1'
WHERE CAST(recipe AS json) ->> 'extends' IN ('hyperspace', 'harvest', 'assault', 'hyperspace@1', 'harvest@1', 'assault@1');
